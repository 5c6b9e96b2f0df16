package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Test;

class ExportsIT extends ExportRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }

  /** Puppet 8 has no PSON. */
  @Test
  void factsInPsonAreStoredWithTheirBadBytesReplaced() {
    Sandbox sandbox = sandbox();
    Scratch scratch = new Scratch(sandbox, "pson.example.test", show("1"));
    String facts = "{\"name\":\"pson.example.test\",\"values\":{\"raw\":\"a%25FFb%25C3%25A9\"}}";
    Call call =
        Call.post(
            scratch.call().target(),
            "application/x-www-form-urlencoded",
            "facts_format=pson&facts=" + facts);

    assertThat(shown(sandbox.node(scratch.node).send(call))).isEqualTo("1");

    String node = "nodes/" + scratch.node;
    assertThat(stored(node + "/facts/raw").at("/0/value").asText())
        .isEqualTo("a" + Character.toString(0xFFFD) + "bé");
    assertThat(stored(node + "/facts/trusted").at("/0/value/certname").asText())
        .isEqualTo(scratch.node);
    assertThat(stored(node).path("catalog_environment").asText()).isEqualTo(scratch.environment);
  }
}
