package flyloft.bench;

import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The TLS key of a sandbox's first server. */
record ServerKey(Sandbox sandbox) {
  Caller holder() {
    return sandbox.anonymous().as(Identity.read(file("certs"), file("private_keys")));
  }

  /** The server gives itself a certificate for it at the reload, from the same CA. */
  void changeToP256() throws IOException {
    Files.writeString(file("private_keys"), Keys.pem(new KeyType("ec", 256).generate()));
    Files.delete(file("certs"));
    sandbox.reload();
  }

  private Path file(String kind) {
    return sandbox.directory().resolve("server1/ssl/" + kind + "/server1.sandbox.test.pem");
  }
}
