package flyloft.code;

import static flyloft.code.CodeDir.PRODUCTION;
import static flyloft.code.CodeDir.PUPPET_7;
import static flyloft.code.CodeDir.PUPPET_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
  private static final String CONF = PRODUCTION + "environment.conf";

  private CodeDir disk;

  @BeforeEach
  void useDirectory(@TempDir Path base) {
    disk = new CodeDir(base);
  }

  @Test
  void hasPuppetsDefaults() {
    disk.directory(PRODUCTION + "modules/ntp");
    disk.directory("code/modules/ntp");
    disk.directory("code/modules/stdlib");

    CodeSnapshot code = production();

    assertThat(code.root()).isEqualTo(disk.path(PRODUCTION));
    assertThat(code.modulepath())
        .containsExactly(disk.path(PRODUCTION + "modules"), disk.path("code/modules"));
    assertThat(code.manifest()).contains(disk.path(PRODUCTION + "manifests"));
    assertThat(code.configVersion()).isEmpty();
    assertThat(code.modules())
        .containsExactly(
            entry("ntp", disk.path(PRODUCTION + "modules/ntp")),
            entry("stdlib", disk.path("code/modules/stdlib")));
  }

  @Test
  void resolvesPathsAndVariables() {
    disk.directory("code/modules");
    disk.write(
        CONF,
        """
        modulepath = missing:$basemodulepath
        manifest = $codedir/site.pp
        config_version = 'scripts/version.sh $environmentpath $environment'
        """);

    CodeSnapshot code = production();

    assertThat(code.modulepath()).containsExactly(disk.path("code/modules"));
    assertThat(code.manifest()).contains(disk.path("code/site.pp"));
    assertThat(code.configVersion())
        .contains(
            disk.path(PRODUCTION + "scripts/version.sh")
                + " "
                + disk.path("code/environments")
                + " production");
  }

  @Test
  void obeysDisablePerEnvironmentManifest() {
    disk.write(CONF, "manifest = own.pp");

    assertThat(production("disable_per_environment_manifest", "true").manifest())
        .contains(disk.path(PRODUCTION + "manifests"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0, true",
    "'', Infinity, false",
    "'', 180, false",
    "environment_timeout = 0s, Infinity, true",
    "environment_timeout = unlimited, 0, false",
    "environment_timeout = 5m, 0, false"
  })
  void knowsWhetherPuppetReloads(String conf, String global, boolean reloads) {
    disk.write(CONF, conf);

    assertThat(production("environment_timeout", global).reloadsEachRequest()).isEqualTo(reloads);
  }

  @Test
  void takesTheFirstDirectoryOfTheEnvironmentPath() {
    disk.directory("second/production");
    disk.directory("third/production");

    assertThat(
            production(
                    "environmentpath",
                    disk.path("first") + ":" + disk.path("second") + ":" + disk.path("third"))
                .root())
        .isEqualTo(disk.path("second/production"));
  }

  @Test
  void aVersionedEnvironmentIsWhereItsLinkLeads() {
    disk.link("code/environments/production", disk.directory("releases/7").toString());

    assertThat(production().root()).isEqualTo(disk.path(PRODUCTION));
    assertThat(production("versioned_environment_dirs", "true").root())
        .isEqualTo(disk.path("releases/7"));
  }

  @Test
  void productionExistsWithoutADirectory() {
    disk.directory("code/modules/stdlib");

    assertThat(production().modules()).containsOnlyKeys("stdlib");
    assertThat(production().manifest()).isEmpty();
  }

  @Test
  void puppet8SortsAGlobAndDropsAModuleWithBrokenMetadata() {
    List<String> names = List.of("a", "b", "c", "d", "e");
    names.forEach(
        name ->
            disk.write(
                PRODUCTION + "teams/" + name + "/" + name + "/metadata.json",
                name.equals("c") ? "{" : ""));
    disk.write(CONF, "modulepath = teams/*");

    assertThat(snapshot(PUPPET_8, "production").orElseThrow().modules().keySet())
        .containsExactly("a", "b", "d", "e");
    assertThat(production().modules()).containsOnlyKeys(names);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF# note",
        "; note",
        "modulepath: a",
        "modulepath = ${codedir}",
        "modulepath = $nothing",
        "modulepath = ~/m",
        "modulepath = **/m",
        "manifest = true",
        "environment_timeout = -1"
      })
  void leavesToPuppetWhatItMightReadOtherwise(String conf) {
    disk.write(CONF, conf);

    assertThat(snapshot(PUPPET_7, "production")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "../modules", "a-b", "missing"})
  void findsNoEnvironmentByAnotherName(String name) {
    disk.directory("code/environments/a-b");
    disk.directory("code/modules");

    assertThat(snapshot(PUPPET_7, name)).isEmpty();
  }

  private CodeSnapshot production(String... settings) {
    return snapshot(PUPPET_7, "production", settings).orElseThrow();
  }

  private Optional<CodeSnapshot> snapshot(String runtime, String name, String... settings) {
    try (Environments environments = new Environments(disk.settings(runtime, settings))) {
      return environments.snapshot(name);
    }
  }
}
