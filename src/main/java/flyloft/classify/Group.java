package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.Submissions;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node group. A node is in it if it is in the parent, and matches the rule or is pinned.
 *
 * @param parent the root's is itself
 * @param environment null to take the parent's, with its {@code environmentTrumps}
 * @param rule in the array form; null to hold only the pinned nodes
 * @param pins sorted, each once
 * @param serialNumber 1 when it is first saved, and one more with each change
 */
public record Group(
    UUID id,
    String name,
    String description,
    UUID parent,
    @Nullable String environment,
    boolean environmentTrumps,
    @Nullable JsonNode rule,
    List<String> pins,
    Content content,
    long serialNumber,
    Instant lastEdited) {
  public static final UUID ROOT_ID = UUID.fromString("00000000-0000-4000-8000-000000000000");

  /** As an environment: whichever the agent asks for. */
  public static final String AGENT_SPECIFIED = "agent-specified";

  static final int LONGEST_NAME = 255;
  static final JsonNode EVERY_NODE = Json.MAPPER.createArrayNode().add("~").add("name").add(".*");

  /** The root until it is first edited. */
  static final Group ROOT =
      new Group(
          ROOT_ID,
          "All Nodes",
          "",
          ROOT_ID,
          null,
          false,
          EVERY_NODE,
          List.of(),
          Content.EMPTY,
          1,
          Instant.EPOCH);

  private static final int LONGEST_DESCRIPTION = 10_000;
  private static final int MOST_PINS = 100_000;
  private static final int LARGEST_CONTENT = 1 << 20;

  public Group {
    pins = pins.stream().distinct().sorted().toList();
  }

  /** An unsaved one that holds no node and gives nothing. Fill it with a {@link GroupChange}. */
  public static Group blank(UUID id, String name, UUID parent) {
    return new Group(
        id, name, "", parent, null, false, null, List.of(), Content.EMPTY, 0, Instant.EPOCH);
  }

  public boolean isRoot() {
    return id.equals(ROOT_ID);
  }

  public Group pinning(Collection<String> nodes) {
    return copy(
        Stream.concat(pins.stream(), nodes.stream()).toList(), content, serialNumber, lastEdited);
  }

  public Group unpinning(Collection<String> nodes) {
    Set<String> gone = Set.copyOf(nodes);
    return copy(
        pins.stream().filter(pin -> !gone.contains(pin)).toList(),
        content,
        serialNumber,
        lastEdited);
  }

  public Group withContent(Content other) {
    return copy(pins, other, serialNumber, lastEdited);
  }

  Group saved(long serial, Instant at) {
    return copy(pins, content, serial, at);
  }

  private Group copy(List<String> nodes, Content given, long serial, Instant at) {
    return new Group(
        id,
        name,
        description,
        parent,
        environment,
        environmentTrumps,
        rule,
        nodes,
        given,
        serial,
        at);
  }

  /** Refuses what is wrong whatever the other groups are. */
  public void check() {
    require(
        name.matches("\\P{Cc}{1," + LONGEST_NAME + "}")
            && name.equals(name.strip())
            && Json.isStorable(name),
        "A group's name has 1 to 255 characters, no control character, and no space at its ends");
    require(
        description.length() <= LONGEST_DESCRIPTION,
        "A description has at most " + LONGEST_DESCRIPTION + " characters");
    require(
        environment == null || environment.matches("\\w{1,255}|" + AGENT_SPECIFIED),
        "An environment's name has letters, digits and underscores, or is " + AGENT_SPECIFIED);
    require(
        environment != null || !environmentTrumps,
        "'environment_trumps' needs an environment in the same group");
    require(
        !isRoot() || (parent.equals(ROOT_ID) && EVERY_NODE.equals(rule) && pins.isEmpty()),
        "The root holds every node: its rule, pins and parent cannot change");
    require(pins.size() <= MOST_PINS, "A group has at most " + MOST_PINS + " pins");
    pins.forEach(Submissions::certname);
    require(
        Json.write(content).length <= LARGEST_CONTENT,
        "A group's classes, config_data and variables may total 1 MiB");
    content.check();
  }

  private static void require(boolean holds, String why) {
    if (!holds) {
      throw Problem.invalid(why);
    }
  }
}
