package flyloft.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupChange;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * A large site's groups. All hang under ten parents that every node is in, so the tree rules none
 * out, and each gives a variable and a parameter. A generated node is in one in fifty.
 */
final class GroupMix {
  private static final int PARENTS = 10;
  private static final int KINDS = 20;

  private GroupMix() {}

  static List<Group> groups(int count) {
    List<Group> groups = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      boolean top = number < PARENTS;
      UUID parent = top ? Group.ROOT_ID : groups.get(number / KINDS % PARENTS).id();
      String rule = top ? "['=', ['fact', 'kernel'], 'Linux']" : rule(number);
      Content content =
          new Content(
              (ObjectNode) json("{}"),
              (ObjectNode)
                  json(
                      "{'app%d': {'servers': ['a.example.test', 'b.example.test']}}"
                          .formatted(number)),
              (ObjectNode) json("{'group_%d': 'a value of the usual length'}".formatted(number)));
      Group group =
          new GroupChange(null, null, null, top ? "production" : null, null, json(rule), content)
              .applyTo(Group.blank(new UUID(1, number), "group " + number, parent));
      groups.add(rule.equals("''") ? group.pinning(pins(number)) : group);
    }
    return groups;
  }

  /** Two of each hundred of a kind hold, and go on holding as the facts drift. */
  private static String rule(int number) {
    boolean holds = number / KINDS % 50 == 1;
    String family = "['=', ['fact', 'os', 'family'], 'Debian']";
    String site = holds ? "example.test" : "site" + number + ".test";
    String inSite = "['=', ['fact', 'networking', 'domain'], '" + site + "']";
    return switch (number % KINDS) {
      case 0, 1, 2, 3 -> inSite;
      case 4, 5 -> "['=', ['fact', 'tag_%d'], 'v%d']".formatted(number % 47, number);
      case 6, 7, 8 -> "['=', ['trusted', 'domain'], '" + site + "']";
      case 9, 10, 11, 12 -> "['and', " + family + ", " + inSite + "]";
      case 13, 14, 15 ->
          "['~', 'name', '^(%s|app%d)-?[0-9]+[.]']".formatted(holds ? "base" : "mail", number);
      case 16 ->
          "['%s', ['fact', 'uptime_seconds'], '%d']".formatted(holds ? ">" : "<", number / KINDS);
      case 17 ->
          "['or', "
              + inSite
              + ", ['~', ['fact', 'networking', 'fqdn'], 'lab%d']]".formatted(number);
      case 18 ->
          "['not', ['~', ['fact', 'os', 'name'], '%s|Os%d']]"
              .formatted(holds ? "SLES" : "Debian", number);
      default -> "''";
    };
  }

  private static List<String> pins(int number) {
    return IntStream.range(0, 50)
        .mapToObj(at -> "pinned%d-%d.example.test".formatted(number, at))
        .toList();
  }

  private static JsonNode json(String withApostrophes) {
    return Json.object(("{'it': " + withApostrophes + "}").replace('\'', '"')).path("it");
  }
}
