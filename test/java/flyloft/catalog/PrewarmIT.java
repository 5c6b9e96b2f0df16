package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class PrewarmIT extends PrewarmRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }
}
