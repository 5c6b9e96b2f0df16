package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class CodeUseIT extends CodeProbes {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }
}
