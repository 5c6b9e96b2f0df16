package flyloft.catalog;

import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example's four roles, made of Debian's modules, in a copy of its environment. */
@Tag("full")
class RoleDeployIT {
  private static final String ENVIRONMENT = "roles_" + System.nanoTime();

  private final Sandbox sandbox = Sandboxes.flyloft();

  @Test
  void editingAModuleThatOneRoleUsesRecompilesThatRoleOnly() throws IOException {
    Path root = sandbox.production().resolveSibling(ENVIRONMENT);
    Path memcached = root.resolve("site-modules/memcached");
    Outcome.run("cp", "-rL", sandbox.production().toString(), root.toString()).orThrow();
    Outcome.run("cp", "-rL", root + "/../../modules/memcached", memcached.toString()).orThrow();
    assertThat(recompiled()).containsExactly("base", "web", "db", "cache");

    Path init = memcached.resolve("manifests/init.pp");
    Files.writeString(init, "# Every resource moves down a line.\n" + Files.readString(init));
    assertThat(recompiled()).containsExactly("cache");

    Files.writeString(root.resolve("data/role/cache.yaml"), "\nmemcached::tcp_port: 9\n", APPEND);
    Files.writeString(root.resolve("site-modules/profile/files/base/site.sh"), "\n", APPEND);
    assertThat(recompiled()).containsExactly("cache");

    Call call = call("web");
    Call fresh = new Call("POST", call.target() + "&fresh=1", call.headers(), call.body());
    assertThat(withoutPerRequestFields(ask("web", call)))
        .isEqualTo(withoutPerRequestFields(ask("web", fresh)));
  }

  private List<String> recompiled() {
    List<String> roles = new ArrayList<>();
    for (String role : List.of("base", "web", "db", "cache")) {
      String verdict = ask(role, call(role)).cacheVerdict();
      assertThat(verdict).as(role).matches("hit|miss.*");
      if (!verdict.equals("hit")) {
        roles.add(role);
      }
    }
    return roles;
  }

  private Reply ask(String role, Call call) {
    return sandbox.node(node(role)).send(call).orThrow();
  }

  private static Call call(String role) {
    String node = node(role);
    return AgentCalls.catalog(node, AgentCalls.facts(node), ENVIRONMENT, UUID.randomUUID());
  }

  private static String node(String role) {
    return role + "77.example.test";
  }
}
