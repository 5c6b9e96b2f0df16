package flyloft.catalog;

import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** Keeps one JRuby in an agent's compile until it is closed, or for a minute. */
final class BusyJRuby implements AutoCloseable {
  private final Scratch node;
  private final CompletableFuture<Reply> compile;

  BusyJRuby(Sandbox sandbox) {
    node = new Scratch(sandbox, "");
    Path root = sandbox.production().resolveSibling(node.environment);
    node.write(
        "wait.sh",
        """
        cd "$(dirname "$0")" && touch begun
        for _ in $(seq 600); do [ -e over ] || sleep 0.1; done
        """);
    node.write("manifests/site.pp", "$waited = generate('/bin/sh', '%s/wait.sh')".formatted(root));
    compile = CompletableFuture.supplyAsync(node::ask, work -> new Thread(work).start());
    Upkeep.patiently().until(() -> Files.exists(root.resolve("begun")));
  }

  @Override
  public void close() {
    node.write("over", "");
    compile.join().orThrow();
  }
}
