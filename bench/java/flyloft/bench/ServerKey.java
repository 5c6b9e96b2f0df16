package flyloft.bench;

import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.interfaces.ECKey;

/** The TLS key of a sandbox's first server. */
record ServerKey(Sandbox sandbox) {
  Caller holder() {
    return sandbox.anonymous().as(identity());
  }

  private Identity identity() {
    return Identity.read(file("certs"), file("private_keys"));
  }

  /** As docs/tuning.md tells an operator to. */
  void changeToP256() throws IOException {
    Path conf = sandbox.directory().resolve("server1/puppet/puppet.conf");
    Files.writeString(conf, "key_type = ec\n", StandardOpenOption.APPEND);
    Files.delete(file("private_keys"));
    Files.delete(file("certs"));
    sandbox.reload();
    if (!(identity().key() instanceof ECKey)) {
      throw new IllegalStateException("the server made no EC key");
    }
  }

  private Path file(String kind) {
    return sandbox.directory().resolve("server1/ssl/" + kind + "/server1.sandbox.test.pem");
  }
}
