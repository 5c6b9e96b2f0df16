package flyloft.doctor;

import flyloft.access.AccessSettings;
import flyloft.access.AddressRanges;
import flyloft.adapters.pe.InstallBlock;
import flyloft.adapters.stagehand.StagehandBlock;
import flyloft.ca.CaSettings;
import flyloft.catalog.CacheSettings;
import flyloft.catalog.Declarations;
import flyloft.catalog.UpkeepSettings;
import flyloft.classify.ClassifierBlock;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.console.ConsoleBlock;
import flyloft.db.Inspection;
import flyloft.deploy.DeploySettings;
import flyloft.forwarding.ForwardingSettings;
import flyloft.hiera.model.Models;
import flyloft.impact.ImpactSettings;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.RetentionSettings;
import flyloft.jobs.JobSettings;
import flyloft.listen.ListenSettings;
import flyloft.notify.NotifyBlock;
import flyloft.pdb.PdbSettings;
import flyloft.secrets.KeyFile;
import flyloft.signin.SignInSettings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The readers of every block of settings. A test holds this list against the defaults. */
final class SettingBlocks {
  private static final long GIBIBYTE = 1 << 30;
  private static final List<String> SWITCHES =
      List.of(
          "api.enabled",
          "cloudbolt.legacy.enabled",
          "compliance.enabled",
          "console.enabled",
          "exports.enabled",
          "files.enabled",
          "hiera.enabled",
          "metrics.enabled",
          "notify.reporturl",
          "puppet-enterprise.enabled",
          "secrets.learning.enabled",
          "tuning.host-middleware",
          "tuning.native-tls");
  private static final List<Consumer<Settings>> READERS =
      List.of(
          AccessSettings::from,
          CaSettings::from,
          CacheSettings::from,
          ClassifierBlock::read,
          ConsoleBlock::read,
          Declarations::from,
          DeploySettings::from,
          ForwardingSettings::from,
          ImpactSettings::from,
          Inspection::of,
          InstallBlock::read,
          InventorySettings::from,
          JobSettings::from,
          KeyFile::of,
          NotifyBlock::read,
          PdbSettings::from,
          RetentionSettings::from,
          SignInSettings::checked,
          StagehandBlock::read,
          UpkeepSettings::from,
          SettingBlocks::cloudBolt,
          SettingBlocks::query,
          SettingBlocks::secrets,
          settings -> settings.bytes("api.max-body-size", GIBIBYTE),
          settings -> settings.duration("compliance.retention"),
          settings -> ListenSettings.from(settings, "puppet-enterprise.listen"),
          settings -> new Models(settings.optionalPath("hiera.plugin-dir")).close());

  private SettingBlocks() {}

  /** The first mistake that each reader meets. */
  static Set<String> mistakes(Settings settings) {
    Set<String> mistakes = new LinkedHashSet<>();
    Stream<Consumer<Settings>> switches = SWITCHES.stream().map(name -> all -> all.flag(name));
    for (Consumer<Settings> reader : Stream.concat(READERS.stream(), switches).toList()) {
      try {
        reader.accept(settings);
      } catch (SettingException mistake) {
        mistakes.add(String.valueOf(mistake.getMessage()));
      }
    }
    return mistakes;
  }

  // These three features read their settings in constructors that need the database.
  private static void cloudBolt(Settings settings) {
    AddressRanges.from(settings, "cloudbolt.legacy.addresses");
    settings.text("cloudbolt.legacy.user");
    String setting = "cloudbolt.legacy.environments";
    List<String> names = settings.texts(setting);
    if (names.isEmpty() || !names.stream().allMatch(name -> name.matches("\\w+"))) {
      throw new SettingException(setting, "give one or more environments' names");
    }
  }

  private static void query(Settings settings) {
    settings.duration("query.timeout");
    settings.bytes("query.max-size", GIBIBYTE);
    settings.number("query.pool-size", 1, 1000);
  }

  private static void secrets(Settings settings) {
    settings.texts("secrets.compilers");
    for (String limit : List.of("secrets.learning.max-", "secrets.learning.node-")) {
      settings.number(limit + "count", 1, 1_000_000);
      settings.bytes(limit + "size", GIBIBYTE);
    }
  }
}
