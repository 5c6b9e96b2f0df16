package flyloft.hiera.transfer;

import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.hiera.TestHiera;
import flyloft.hiera.lookup.LiveHiera;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Data gives the same catalogs from its files, once imported, and once exported again. */
class ImportedEstateIT {
  private final Sandbox sandbox = Sandboxes.flyloft();
  private final String environment = "imported_" + System.nanoTime();
  private final Path root = sandbox.production().resolveSibling(environment);
  @TempDir private Path dir;

  @Test
  @Tag("full")
  void everyRoleOfTheExample() {
    Outcome.run("cp", "-rL", sandbox.production().toString(), root.toString()).orThrow();

    // web02 has a file of its own.
    List<String> catalogs =
        compare(List.of("base66", "web02", "db66", "cache66", "peer66", "demo66"));

    assertThat(catalogs.get(0)).contains("ntp1.example.com");
  }

  @Test
  void yamlAsPeopleSaveIt() {
    sandbox.writeCode(
        environment,
        "hiera.yaml",
        """
        version: 5
        hierarchy:
          - {name: All, paths: ["saved/%{facts.os.family}.yaml", saved/empty.yaml, saved/all.yaml]}
        """);
    sandbox.writeCode(environment, "data/saved/empty.yaml", "");
    sandbox.writeCode(environment, "data/saved/Debian.yaml", "saved: {os: '%{facts.os.family}'}");
    sandbox.writeCode(
        environment,
        "data/saved/all.yaml",
        """
        \uFEFF---
        lookup_options:
          saved: {merge: deep}
          saved_pw: {convert_to: Sensitive}
        saved_pw: short
        saved_base: &base {mode: 0755, up: yes}
        :saved:
          <<: *base
          numbers: [1_000, 0x1F, 1.0, 1e3, ~, '1']
          time: 1:30
          80: |
            two
            lines
        """
            .replace("\n", "\r\n"));
    sandbox.writeCode(
        environment,
        "manifests/site.pp",
        """
        notify { 'all': message => String([lookup('saved'), lookup('saved_pw')], '%p') }
        """);

    assertThat(compare(List.of("saved66")).get(0)).contains("'mode' => 493", "5400", "Sensitive");
  }

  private List<String> compare(List<String> nodes) {
    List<String> fromFiles = catalogs(nodes);
    // Hiera is shared with other tests, so it is put back.
    String before =
        hiera("import", root.toString(), "--preview").replaceAll("(?s).*version (\\d+).*", "$1");
    hiera("import", root.toString());
    try {
      Outcome.run("rm", "-r", root.resolve("data").toString()).orThrow();
      TestHiera.write(root.resolve("hiera.yaml"), LiveHiera.HIERA_YAML);
      assertThat(catalogs(nodes)).isEqualTo(fromFiles);
      hiera("export", dir.toString(), "--secrets", "include");
    } finally {
      hiera("rollback", before);
    }
    Outcome.run("cp", "-r", dir + "/data", dir + "/hiera.yaml", root.toString()).orThrow();
    assertThat(catalogs(nodes)).isEqualTo(fromFiles);
    return fromFiles;
  }

  private String hiera(String... arguments) {
    String[] line =
        Stream.concat(Stream.of("flyloft", "hiera"), Stream.of(arguments)).toArray(String[]::new);
    return sandbox.cli(line).orThrow().output();
  }

  // As text, so that the order within hashes counts too.
  private List<String> catalogs(List<String> nodes) {
    return nodes.stream().map(name -> catalog(name + ".example.test").toString()).toList();
  }

  private JsonNode catalog(String node) {
    return withoutPerRequestFields(
        sandbox
            .node(node)
            .send(AgentCalls.catalog(node, AgentCalls.facts(node), environment, UUID.randomUUID()))
            .orThrow());
  }
}
