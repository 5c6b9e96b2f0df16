package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class ExportsIT extends ExportRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }
}
