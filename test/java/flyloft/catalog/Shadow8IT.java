package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Tag;

@Tag("full")
class Shadow8IT extends ShadowRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft8();
  }
}
