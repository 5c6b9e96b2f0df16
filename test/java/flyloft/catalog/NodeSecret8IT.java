package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class NodeSecret8IT extends NodeSecretRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft8();
  }

  /** Debian's Puppet 7.23 cannot make a request for an EC key with OpenSSL 3. */
  @Test
  void anAgentWithAnEcKeyDecryptsItToo(@TempDir Path directory) throws IOException {
    assertDecrypted("ec", directory);
  }
}
