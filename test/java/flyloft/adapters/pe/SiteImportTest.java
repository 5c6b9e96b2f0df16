package flyloft.adapters.pe;

import static flyloft.adapters.pe.TestSite.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.cli.TestCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteImportTest {
  private static final String FILE = "test/resources/pe/groups.json";
  @AutoClose private static final TestSite SITE = new TestSite();
  @TempDir private Path scratch;

  @BeforeEach
  void startEmpty() throws IOException {
    SITE.code
        .write("production/manifests/site.pp", "class base {} class web($port = 80) {}")
        .write("test/manifests/site.pp", "");
    SITE.removeGroups();
    Files.writeString(
        scratch.resolve("flyloft.conf"),
        "flyloft " + SITE.settings.read("", "", all -> all.root().render()));
  }

  private String run(String... arguments) {
    return TestCommands.run(
        Stream.concat(
                Stream.of("group", "import", "--config", scratch.toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static JsonNode classified(String name, String body) {
    return ((ObjectNode) SITE.classifier("POST /classified/nodes/" + name, body).is(200))
        .without(List.of("name", "groups"));
  }

  @Test
  void nodesGetWhatTheyHadLessPuppetEnterprisesOwnClasses() {
    assertThat(run(FILE, "--dry-run")).startsWith("0 ").contains("Would import 7 groups");
    assertThat(SITE.admin.send("GET /groups").items("name")).containsExactly("All Nodes");

    assertThat(run(FILE))
        .startsWith("0 ")
        .contains(
            "PE Console: left out",
            "\"portal\"",
            "PE Agent: imported without",
            "Roles: had no rule");
    JsonNode web =
        json(
            "{'classes': {'web': {}}, 'config_data': {'web': {'port': 81}}, 'parameters': {'site': 'north'}, 'environment': 'production'}");
    assertThat(classified("web1", "")).isEqualTo(web);
    assertThat(classified("odd.example.test", "")).isEqualTo(web);
    assertThat(
            classified(
                "db1",
                "{'fact': {'aio_agent_version': '8'}, 'trusted': {'extensions': {'pp_environment': 'test'}}}"))
        .isEqualTo(
            json(
                "{'classes': {'base': {}}, 'config_data': {}, 'parameters': {}, 'environment': 'test'}"));
    assertThat(SITE.admin.send("GET /allow-lists").items("certname")).isEmpty();

    assertThat(run(FILE)).startsWith("1 ").contains("--replace");
    assertThat(SITE.audited(() -> assertThat(run(FILE, "--replace")).startsWith("0 "))).isEmpty();
  }

  @Test
  void aFaultNamesItsGroupAndImportsNothing() throws IOException {
    String text = Files.readString(Path.of(FILE));
    String file = scratch.resolve("groups.json").toString();
    Files.writeString(Path.of(file), text.replace("^web", "^web(?!x)"));
    assertThat(run(file)).startsWith("1 ").contains("In the group 'Web'", "regex");
    Files.writeString(
        Path.of(file), "\uFEFF" + text.replace("\"base\"", "\"gone\"").replace("\n", "\r\n"));
    assertThat(run(file)).startsWith("1 ").contains("In the group 'PE Agent'", "no class gone");
    assertThat(SITE.admin.send("GET /groups").items("name")).containsExactly("All Nodes");

    assertThat(run(file, "--unchecked")).startsWith("0 ");
    assertThat(run("--from", "https://pe.example.test:4433")).startsWith("2 ");
  }
}
