package flyloft.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigurationTest {
  // A start, too, reads these only once the rest of their block is set up. r10k judges its own.
  private static final String READ_ON_DEMAND =
      "access\\.(public-url|(ldap|oidc|github)\\..*)|classification\\.enc\\.(ca-file|unk.*|headers.*)"
          + "|puppet-enterprise\\.install\\..*\\.key-file|deploy\\.r10k-settings.*";

  @TempDir Path root;

  @Test
  @Tag("full")
  void everySettingHasAReader() {
    List<String> names =
        names("", ConfigFactory.parseResources("flyloft/defaults.conf").root())
            .filter(name -> !name.matches(READ_ON_DEMAND))
            .toList();
    assertThat(names).hasSizeGreaterThan(100).allMatch(ConfigurationTest::isNamedWhenWrong);
  }

  private static boolean isNamedWhenWrong(String name) {
    return SettingBlocks.mistakes(Settings.parse(name + ": [[]]")).stream()
        .anyMatch(mistake -> mistake.contains(name.replace(".wrong", "")));
  }

  // An empty block takes any names, so it gets one.
  private static Stream<String> names(String prefix, ConfigObject block) {
    if (block.isEmpty()) {
      return Stream.of(prefix + "wrong");
    }
    return block.entrySet().stream()
        .flatMap(
            entry ->
                entry.getValue() instanceof ConfigObject inner
                    ? names(prefix + entry.getKey() + ".", inner)
                    : Stream.of(prefix + entry.getKey()));
  }

  @Test
  void oneMistakeHidesNeitherAnotherNorTheOtherChecks() throws IOException {
    Machine machine = new Machine(root);
    machine.settings(
        "database.ulr: x, console.trusted-proxies: [proxy], query.timeout: 5,"
            + " access.github.client-id: id");
    assertThat(machine.examine())
        .contains(
            "flyloft.database.ulr", "flyloft.console.trusted-proxies", "flyloft.query.timeout")
        .contains("flyloft.access.github.")
        .contains("skipped database: It needs the settings check", "ok auth.conf", "ok spool");
  }

  @Test
  void aSyntaxErrorNamesItsLineAndQuotesNothing() throws IOException {
    Machine machine = new Machine(root);
    machine.settings("database.password: hunter2:@sesame");
    assertThat(machine.examine())
        .contains("failure settings: Line 4 of " + machine.confd + "/flyloft.conf", "ok services")
        .doesNotContain("hunter2", "sesame");
  }

  @Test
  void aSettingInTwoFilesIsAMistake() throws IOException {
    Machine machine = new Machine(root);
    machine.write(Machine.CONF + "conf.d/more.conf", "\uFEFFflyloft.data-dir: /srv\r\n");
    assertThat(new Configuration(machine.confd).mistakes())
        .singleElement()
        .asString()
        .contains("flyloft.data-dir is set in both", "more.conf");
  }

  @Test
  void aMissingDirectoryIsNamed() {
    assertThat(new Configuration(root.resolve("conf.d")).mistakes())
        .containsExactly(root + "/conf.d is missing");
  }
}
