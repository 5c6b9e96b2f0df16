package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Tag;

@Tag("full")
class Overload8IT extends OverloadRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft8();
  }

  @Override
  String afterSleeping() {
    return "Applied catalog";
  }
}
