package flyloft.hiera.lookup;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.catalog.Scratch;
import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A write on one server holds for the very next lookup on another. */
@Tag("full")
class TwoServersLookupIT {
  private static Sandbox sandbox() {
    return Sandboxes.named(
        "two-lookups", "--servers", "2", "--puppet-setting", "environment_timeout=unlimited");
  }

  private static Scratch node(Sandbox sandbox, String manifest) {
    Scratch scratch = new Scratch(sandbox, manifest);
    scratch.write("hiera.yaml", LiveHiera.HIERA_YAML);
    return scratch;
  }

  private static Call set(String key, int value) {
    String body = "{\"level\": \"common\", \"key\": \"%s\", \"value\": %d}".formatted(key, value);
    return Call.put("/flyloft/api/v1/hiera/value", "application/json", body);
  }

  @Test
  void aThousandRoundsGiveNoStaleAnswer() {
    Sandbox sandbox = sandbox();
    Scratch node = node(sandbox, show("lookup('round')"));
    for (int writing = 1; writing <= 2; writing++) {
      try (Connection writer = sandbox.admin().at(sandbox.serverUrl(writing)).connect();
          Connection agent = sandbox.node(node.node).at(sandbox.serverUrl(3 - writing)).connect()) {
        for (int round = 500 * (writing - 1); round < 500 * writing; round++) {
          writer.send(set("round", round)).orThrow();
          assertThat(shown(agent.send(node.call()))).isEqualTo("" + round);
          // So there is a cached catalog that the next round could wrongly be served.
          assertThat(agent.send(node.call()).cacheVerdict()).isEqualTo("hit");
        }
      }
    }
  }

  @Test
  void withoutPostgresACompileGets503EvenIfItsRubyRescues() {
    Sandbox sandbox = sandbox();
    Scratch node = node(sandbox, show("careless()"));
    node.write(
        "lib/puppet/functions/careless.rb",
        """
        Puppet::Functions.create_function(:careless) do
          def careless
            call_function('lookup', 'needed')
          rescue StandardError
            'nothing'
          end
        end
        """);
    sandbox.admin().send(set("needed", 1)).orThrow();
    Call v4 = node.v4("\"facts\": {\"values\": {}}, \"trusted_facts\": {\"values\": {}},", false);
    assertThat(sandbox.admin().send(v4).orThrow().json().findValuesAsText("message"))
        .containsExactly("1");

    sandbox.end("postgres", "INT");
    for (Reply reply : new Reply[] {sandbox.admin().send(v4), node.ask()}) {
      assertThat(reply.status()).as("%s", reply).isEqualTo(503);
      assertThat(reply.header("Retry-After")).isNotEmpty();
    }

    sandbox.start();
    for (int server = 1; server <= 2; server++) {
      var admin = sandbox.admin().at(sandbox.serverUrl(server));
      await().atMost(Duration.ofMinutes(1)).until(() -> admin.send(v4).status() == 200);
    }
  }
}
