package flyloft.catalog;

import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Deploys from code-probes.txt. Each trace is taken on an interpreter that has seen it all. */
abstract class CodeProbes {
  private static final String BYSTANDER = "bystander.example.test";

  abstract Sandbox sandbox();

  @TestFactory
  Stream<DynamicTest> aDeployRecompilesThoseWhoUseIt() throws IOException {
    String probes = Files.readString(Path.of("test/resources/flyloft/catalog/code-probes.txt"));
    return Stream.of(probes.split("\n\n"))
        .skip(1)
        .map(probe -> probe.lines().toList())
        .map(lines -> DynamicTest.dynamicTest(lines.get(0), () -> run(sandbox(), lines)));
  }

  private static void run(Sandbox sandbox, List<String> lines) throws IOException {
    String use = lines.get(1).substring("use ".length());
    Scratch user = new Scratch(sandbox, "if $facts['uses'] { " + use + " }");
    user.facts.put("uses", true);
    user.write("environment.conf", "");
    List<String> deploys = new ArrayList<>();
    for (String line : lines.subList(2, lines.size())) {
      if (line.startsWith("+")) {
        write(user, line);
      } else {
        deploys.add(line);
      }
    }
    Path conf = sandbox.production().resolveSibling(user.environment).resolve("environment.conf");
    Files.writeString(conf, Files.readString(conf) + "\nenvironment_timeout = unlimited\n");
    Call bystanding =
        AgentCalls.catalog(
            BYSTANDER,
            AgentCalls.facts(BYSTANDER).put("uses", false),
            user.environment,
            UUID.randomUUID());
    Reply before = user.askPuppet().orThrow();
    assertThat(user.ask().cacheVerdict()).as(lines.get(0)).isEqualTo("miss; reason=new");
    sandbox.node(BYSTANDER).send(bystanding).orThrow();

    for (String deploy : deploys) {
      write(user, deploy);
      String flush = "/puppet-admin-api/v1/environment-cache?environment=" + user.environment;
      sandbox.admin().send(Call.of("DELETE", flush)).orThrow();
      before = check(sandbox, user, deploy, before);
      assertThat(sandbox.node(BYSTANDER).send(bystanding).cacheVerdict())
          .as("the bystander after " + deploy)
          .isEqualTo("hit");
    }
  }

  private static Reply check(Sandbox sandbox, Scratch user, String deploy, Reply before) {
    if (deploy.startsWith("= data/")) {
      // Some compile has to parse an edited YAML file before Java knows its keys.
      String twin = "twin.example.test";
      Call call =
          AgentCalls.catalog(
              twin, AgentCalls.facts(twin).put("uses", true), user.environment, UUID.randomUUID());
      sandbox.node(twin).send(call).orThrow();
    }
    Reply fresh = user.askPuppet();
    Reply answer = user.ask();
    assertThat(answer.status()).as(deploy).isEqualTo(fresh.status());
    if (fresh.status() == 200) {
      assertThat(withoutPerRequestFields(answer))
          .as(deploy)
          .isEqualTo(withoutPerRequestFields(fresh));
      assertThat(answer.cacheVerdict())
          .as(deploy)
          .isEqualTo(deploy.startsWith("=") ? "hit" : "miss; reason=code");
    }
    boolean same =
        fresh.status() == 200
            ? before.status() == 200
                && withoutPerRequestFields(fresh).equals(withoutPerRequestFields(before))
            : before.status() != 200;
    assertThat(same).as("%s leaves %s", deploy, fresh).isEqualTo(deploy.startsWith("="));
    return fresh;
  }

  private static void write(Scratch scratch, String line) throws IOException {
    String[] parts = line.split(" ", 3);
    Path file = scratch.write(parts[1], parts.length > 2 ? parts[2] : "");
    if (parts.length == 2) {
      Files.delete(file);
    }
  }
}
