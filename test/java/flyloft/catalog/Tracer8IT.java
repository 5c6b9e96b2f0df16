package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Tag;

@Tag("full")
class Tracer8IT extends TracerProbes {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft8();
  }
}
