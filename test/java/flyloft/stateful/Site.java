package flyloft.stateful;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.code.CodeDir;
import flyloft.hiera.Address;
import flyloft.hiera.Datum;
import flyloft.hiera.Level;
import flyloft.hiera.lookup.LiveHiera;
import flyloft.http.Json;
import flyloft.sandbox.Call;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** All that a catalog depends on besides the code, and the random changes to it. */
final class Site implements AutoCloseable {
  static final List<String> ROLES = List.of("a", "b", "c", "d");

  private static final List<String> LEVELS = List.of("common", "role/d", "role/a");
  private static final String GROUPS = "/flyloft/api/v1/groups";

  private final Servers servers;
  private final LiveHiera hiera;
  private final Set<Address> inHiera = new HashSet<>();
  private final Random random;
  private final CodeDir outside;
  private final Map<String, ObjectNode> facts = new HashMap<>();

  Site(Servers servers, Random random) throws IOException {
    this.servers = servers;
    this.random = random;
    hiera = new LiveHiera(servers.sandbox);
    hiera.put(new Level("role/%{facts.role}", 50, ""));
    api("POST", GROUPS, "{'name': 'Walk', 'rule': 'role = b'}");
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
      case HIERA -> new Change(changeHiera(LEVELS.get(random.nextInt(LEVELS.size())), value), "");
      case GROUPS -> new Change(changeGroup(role, value), "");
      default -> throw new IllegalArgumentException(kind + " is code");
    };
  }

  private String changeHiera(String level, int value) {
    Datum datum = new Datum(level, "role::d::word", level + value);
    if (value == 0 && inHiera.remove(datum.address())) {
      hiera.remove(datum.address());
      return "remove " + datum.address();
    }
    inHiera.add(datum.address());
    hiera.put(datum);
    return "set " + datum.address() + " to " + value;
  }

  private String changeGroup(String role, int value) {
    String change =
        random.nextInt(3) == 0
            ? "'rule': 'role = %s'".formatted(role)
            : "'classes': {'role::grouped': {'by': %d}}".formatted(value);
    api("PATCH", GROUPS + "/Walk", "{'unchecked': true, " + change + "}");
    return "group " + change;
  }

  /** On either server. An apostrophe stands for a double quote. */
  private void api(String method, String path, String body) {
    Call call = Call.of(method, path).withHeader("If-Match", "*");
    byte[] json = body.replace('\'', '"').getBytes(UTF_8);
    servers.administer(
        random.nextInt(Servers.COUNT),
        body.isEmpty() ? call : call.withBody("application/json", json));
  }

  @Override
  public void close() {
    hiera.close();
    api("DELETE", GROUPS + "/Walk", "");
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
