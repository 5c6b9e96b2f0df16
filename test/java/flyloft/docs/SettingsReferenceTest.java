package flyloft.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import flyloft.ca.policy.Policies;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.notify.ReceiverBlocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the tables of settings under docs/ against the code. See {@link DocumentedSetting}. */
class SettingsReferenceTest {
  private static final Path INDEX = Path.of("docs/configuration.md");
  private static final Map<String, ConfigValue> DEFAULTS = new TreeMap<>();
  private static final Pattern READ =
      Pattern.compile(
          "settings\\s*\\.(?:has|flag|texts?|optional\\w+|number|duration|bytes|path|headers|read)"
              + "\\(\\s*\"([\\w.-]+)\"[,)]");

  private static List<DocumentedSetting> documented;

  @BeforeAll
  static void read() throws IOException {
    addDefaults("", ConfigFactory.parseResources("flyloft/defaults.conf").root());
    documented = DocumentedSetting.all();
  }

  @Test
  void everySettingIsInExactlyOneTableAndNoOtherIs() {
    Set<String> missing = withoutDefaults();
    missing.addAll(DEFAULTS.keySet());
    List<DocumentedSetting> surplus = new ArrayList<>();
    for (DocumentedSetting row : documented) {
      if (!missing.remove(row.name())) {
        surplus.add(row);
      }
    }

    assertThat(missing).as("settings that no table has").isEmpty();
    assertThat(surplus).as("rows of a setting that has another, or does not exist").isEmpty();
  }

  @Test
  void eachHasTheDefaultThatTheCodeHas() {
    Stream<String> wrong =
        documented.stream()
            .filter(it -> DEFAULTS.containsKey(it.name()))
            .filter(it -> !says(it.standard().orElse(""), DEFAULTS.get(it.name())))
            .map(it -> it + ", but the code has " + DEFAULTS.get(it.name()).unwrapped());

    assertThat(wrong).isEmpty();
  }

  @Test
  void theIndexLeadsToEachTable() {
    Set<String> indexed = new TreeSet<>();
    for (Page.Table table : Page.read(INDEX).tables()) {
      if (table.header().equals(List.of("Settings", "Page"))) {
        for (List<String> row : table.rows()) {
          for (String link : Page.links(row.get(1))) {
            Path page = INDEX.resolveSibling(link.replaceFirst("#.*", ""));
            Page.code(row.get(0)).forEach(block -> indexed.add(block + " in " + page));
          }
        }
      }
    }

    Stream<String> tables =
        documented.stream()
            .filter(it -> !it.page().equals(INDEX))
            .map(it -> it.name().replaceFirst("\\..*", "") + " in " + it.page());

    assertThat(tables.distinct()).hasSameElementsAs(indexed);
  }

  @Test
  void theCodeReadsNoNameThatCannotBeSet() throws IOException {
    Set<String> read = new TreeSet<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String source = Files.readString(file);
        if (source.contains("import flyloft.config.Settings;")) {
          READ.matcher(source).results().forEach(it -> read.add(it.group(1)));
        }
      }
    }

    assertThat(read).contains("query.max-size").isSubsetOf(DEFAULTS.keySet());
  }

  @Test
  void theTableOfLimitsHasTheSameDefaults() {
    List<List<String>> rows =
        Page.read(Path.of("docs/limits.md")).tables().get(0).rows().stream()
            .filter(row -> !row.get(2).isEmpty())
            .toList();

    assertThat(rows)
        .isNotEmpty()
        .allSatisfy(
            row -> {
              String name = Page.code(row.get(2)).get(0);
              if (!name.startsWith("ca.policy.")) {
                assertThat(DEFAULTS).containsKey(name);
                assertThat(row.get(1).replaceAll("[, ]", ""))
                    .isEqualTo(DEFAULTS.get(name).unwrapped().toString());
              }
            });
  }

  // An empty block is itself a setting, whose reader checks the names in it.
  private static void addDefaults(String prefix, ConfigObject block) {
    block.forEach(
        (name, value) -> {
          if (value instanceof ConfigObject inner && !inner.isEmpty()) {
            addDefaults(prefix + name + ".", inner);
          } else {
            DEFAULTS.put(prefix + name, value);
          }
        });
  }

  // Where the code has no default, the table says in words what happens.
  private static boolean says(String written, ConfigValue standard) {
    if (standard.valueType() == ConfigValueType.NULL) {
      return !written.matches("|`[^`]*`|\\d.*|true|false");
    }
    try {
      String hocon = "it: " + written.replace("`", "");
      return ConfigFactory.parseString(hocon).getValue("it").equals(standard);
    } catch (ConfigException noValue) {
      return false;
    }
  }

  private static Set<String> withoutDefaults() {
    Set<String> policy = known("ca.policy { unknown: 1 }");
    Set<String> space = known("ca.spaces.vpn { unknown: 1 }");
    space.removeAll(policy);
    Set<String> check = known("ca.policy.checks: [{ unknown: 1 }]");
    check.addAll(known("ca.policy.checks: [{ url: \"https://example.test\", unknown: 1 }]"));
    Set<String> names = new TreeSet<>();
    Map.of(
            "ca.policy.", policy,
            "ca.spaces.NAME.", space,
            "ca.policy.checks[].", check,
            "ca.policy.inject-alt-names[].", known("ca.policy.inject-alt-names: [{ unknown: 1 }]"),
            "notify.receivers.NAME.", known("notify.receivers.hook { unknown: 1 }"))
        .forEach((block, inside) -> inside.forEach(name -> names.add(block + name)));
    return names;
  }

  /** The refusal of an unknown name lists the others of its block. */
  private static Set<String> known(String hocon) {
    Settings settings = Settings.parse(hocon);
    SettingException refusal =
        catchThrowableOfType(
            SettingException.class,
            () -> {
              new Policies(settings, "puppet-ca");
              ReceiverBlocks.read(settings, "hook");
            });
    assertThat(refusal).hasMessageContaining("beside it are [");
    String list = refusal.getMessage().replaceAll("(?s).*beside it are \\[|].*", "");
    return new TreeSet<>(List.of(list.split(", ")));
  }
}
