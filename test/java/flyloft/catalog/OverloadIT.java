package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class OverloadIT extends OverloadRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }

  // PUP-11853: whatever the 503 looks like, this agent's retry fails before it is sent.
  @Override
  String afterSleeping() {
    return "attempt to read body out of block";
  }
}
