package flyloft.stateful;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.code.CodeDir;
import flyloft.http.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** All that a catalog depends on besides the code, and the random changes to it. */
final class Site {
  static final List<String> ROLES = List.of("a", "b", "c", "d");

  private final Random random;
  private final CodeDir outside;
  private final Map<String, ObjectNode> facts = new HashMap<>();

  Site(Servers servers, Random random) {
    this.random = random;
    outside = new CodeDir(servers.sandbox.directory());
    String file = outside.write("outside.txt", "outside").toString();
    for (String role : ROLES) {
      ObjectNode its = Json.MAPPER.createObjectNode().put("role", role).put("outside", file);
      facts.put(role, its.put("colour", 0).put("offer", 0).put("rack", 0));
    }
  }

  static String node(String role) {
    return role + ".example.test";
  }

  ObjectNode facts(String role) {
    return facts.get(role);
  }

  /** What was done, and the role that has to run for others to see it, if any. */
  record Change(String description, String runner) {}

  Change change(Kind kind) {
    String role = ROLES.get(random.nextInt(ROLES.size()));
    int value = random.nextInt(3);
    return switch (kind) {
      case VOLATILE_FACTS -> new Change(fact(role, "uptime_seconds", random.nextInt(9999)), "");
      case FACTS -> new Change(fact("a", random.nextBoolean() ? "colour" : "shape", value), "");
      case EXPORTS -> new Change(fact("c", "offer", value), "c");
      case QUERIES -> new Change(fact("a", "rack", value), "a");
      case OUTSIDE_FILES -> new Change("write " + outside.write("outside.txt", "" + value), "");
      default -> throw new IllegalArgumentException(kind + " is code");
    };
  }

  private String fact(String role, String name, int value) {
    if (name.equals("shape") && value == 0) {
      facts(role).remove(name);
    } else {
      facts(role).put(name, value);
    }
    return "fact " + name + " of " + role + ": " + value;
  }
}
