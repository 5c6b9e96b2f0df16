package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class Tracer8IT extends TracerProbes {
  @Test
  void rubyThatTheScreenCannotReadStillCompiles() {
    Scratch scratch = new Scratch(sandbox(), Scratch.show("template('m/t.erb')"));
    scratch.write("modules/m/templates/t.erb", "<% case [1, 2]; in [x, *] then end %><%= x %>");

    assertThat(Scratch.shown(scratch.ask())).isEqualTo("1");
  }

  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft8();
  }

  @Override
  int puppet() {
    return 8;
  }
}
