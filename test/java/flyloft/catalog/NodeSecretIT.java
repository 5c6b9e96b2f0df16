package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class NodeSecretIT extends NodeSecretRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }
}
