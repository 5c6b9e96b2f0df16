package flyloft.cli;

import flyloft.wiring.Layout;
import flyloft.wiring.Plan;
import flyloft.wiring.Wiring;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code puppetserver flyloft enable} */
@Command(
    name = "enable",
    description =
        "Puts Flyloft into Puppet Server's configuration. What is not named stays as it is.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class EnableCommand extends WiringAction {
  @Option(
      names = "--mode",
      paramLabel = "observe|serve",
      description = "Whether the catalog cache only counts, or serves.")
  private Optional<Wiring.Mode> mode;

  @Option(
      names = "--ca",
      paramLabel = "flyloft|stock",
      description = "Flyloft's CA imports the stock one at its start. Going back exports it.")
  private Optional<Wiring.Provider> ca;

  @Option(
      names = "--puppetdb",
      paramLabel = "flyloft|stock",
      description = "Takes PuppetDB out of puppet.conf and routes.yaml, or puts it back.")
  private Optional<Wiring.Provider> puppetDb;

  @Override
  Plan plan(Layout layout) throws IOException {
    return Wiring.enable(layout, new Wiring.Stage(mode, ca, puppetDb));
  }
}
