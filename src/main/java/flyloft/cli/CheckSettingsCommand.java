package flyloft.cli;

import flyloft.access.AccessSettings;
import flyloft.catalog.CacheSettings;
import flyloft.catalog.UpkeepSettings;
import flyloft.config.Settings;
import flyloft.deploy.DeploySettings;
import flyloft.impact.ImpactSettings;
import flyloft.inventory.InventorySettings;
import flyloft.jobs.JobSettings;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code puppetserver flyloft check-settings}, for before a restart that a mistake would fail. */
@Command(
    name = "check-settings",
    description = "Checks the settings' names, and the values of the main ones. It starts nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CheckSettingsCommand implements Callable<Integer> {
  @ParentCommand private Main main;
  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException {
    Settings settings = main.settings();
    AccessSettings.from(settings);
    CacheSettings.from(settings);
    UpkeepSettings.from(settings);
    DeploySettings.from(settings);
    ImpactSettings.from(settings);
    InventorySettings.from(settings);
    JobSettings.from(settings);
    command.commandLine().getOut().println("No mistake was found.");
    return 0;
  }
}
