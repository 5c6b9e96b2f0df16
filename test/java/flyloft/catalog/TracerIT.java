package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class TracerIT extends TracerProbes {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }

  @Override
  int puppet() {
    return 7;
  }
}
