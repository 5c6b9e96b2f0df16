package flyloft.cli;

import flyloft.wiring.Layout;
import flyloft.wiring.Plan;
import flyloft.wiring.Wiring;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code puppetserver flyloft disable} */
@Command(
    name = "disable",
    description = "Exports the CA, and puts the stock configuration back. Settings and data stay.")
final class DisableCommand extends WiringAction {
  @Override
  Plan plan(Layout layout) throws IOException {
    return Wiring.disable(layout);
  }
}
