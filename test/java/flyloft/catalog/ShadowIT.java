package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class ShadowIT extends ShadowRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }
}
