package flyloft.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** project.clj gives a REPL with Debian's Leiningen. */
@Tag("full")
class ReplIT {
  @Test
  void theReplLoadsTheShimFromItsSourceOnTheHostsClassPath() {
    String form =
        """
        (println (str (clojure.java.io/resource "flyloft/service.clj"))
                 (some? (find-ns 'puppetlabs.services.master.master-core))
                 (.status (flyloft.ring/ring->response {:status 418})))
        """;

    Outcome repl =
        Outcome.run(
            List.of("bash", "-c", "lein repl <<<\"$1\"", "-", form),
            Map.of("FLYLOFT_PLUGINS", Sandbox.ROOT.resolve("target/plugins").toString()));

    assertThat(repl.orThrow().output()).contains("/src/clojure/flyloft/service.clj true 418");
  }
}
