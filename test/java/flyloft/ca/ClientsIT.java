package flyloft.ca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Puppet's own programs and OpenSSL, against the CA in a real server. */
class ClientsIT {
  @TempDir Path dir;

  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }

  private static String ca(Sandbox sandbox, String... arguments) {
    String[] line = Stream.concat(Stream.of("ca"), Stream.of(arguments)).toArray(String[]::new);
    return sandbox.cli(line).orThrow().output();
  }

  @Test
  void aNodeIsSignedRevokedCleanedAndEnrolledAgain() {
    Sandbox sandbox = sandbox();
    String name = "by-hand.ca.test";
    assertThat(sandbox.demo("ssl", name, "bootstrap", "--waitforcert", "0").status()).isEqualTo(1);
    assertThat(ca(sandbox, "list")).contains("Requested Certificates", name);

    assertThat(ca(sandbox, "sign", "--certname", name)).contains("Successfully signed");
    assertThat(sandbox.demo("ssl", name, "bootstrap").orThrow().output())
        .contains("Completed SSL initialization");

    Call anyNodeMay = Call.get("/puppet/v3/environments");
    try (Connection open = sandbox.node(name).connect()) {
      open.send(anyNodeMay).orThrow();
      ca(sandbox, "revoke", "--certname", name);
      assertThat(open.send(anyNodeMay).toString()).contains("403", "revoked");
    }
    assertThat(ca(sandbox, "list", "--all")).containsSubsequence("Revoked Certificates", name);

    ca(sandbox, "clean", "--certname", name);
    sandbox.demo("ssl", name, "clean").orThrow();
    sandbox.demo("ssl", name, "submit_request").orThrow();
    assertThat(ca(sandbox, "sign", "--all")).contains(name);
    sandbox.demo("ssl", name, "bootstrap").orThrow();
    sandbox.node(name).send(anyNodeMay).orThrow();
  }

  @Test
  void generateMakesACertificateWithOrWithoutAutosigning() {
    Sandbox sandbox = sandbox();

    ca(sandbox, "generate", "--certname", "generated.ca.test,generated.example.test");

    assertThat(sandbox.directory().resolve("server1/ssl/certs"))
        .isDirectoryContaining("glob:**/generated.ca.test.pem")
        .isDirectoryContaining("glob:**/generated.example.test.pem");
  }

  @Test
  void anAgentEnrolsWithAToken() {
    Sandbox sandbox = sandbox();
    String name = "token.ca.test";
    Outcome created =
        sandbox.cli(
            "flyloft",
            "ca",
            "token",
            "create",
            "--certname",
            "*.ca.test",
            "--extension",
            "pp_role=web");
    TestCadir.write(
        sandbox.agentDirectory(name).resolve("csr_attributes.yaml"),
        "custom_attributes:\n  challengePassword: " + created.orThrow().output());

    sandbox.demo("ssl", name, "bootstrap", "--waitforcert", "0").orThrow();

    Path certificate = sandbox.agentDirectory(name).resolve("ssl/certs/" + name + ".pem");
    assertThat(OpenSsl.run("x509", "-in", certificate, "-text").output())
        .containsSubsequence(Csrs.PP_ROLE, "web");
    assertThat(sandbox.log("server1")).doesNotContain(created.output().strip());
  }

  @Test
  void openSslAcceptsOcspByPostAndByGet() {
    Caller anyone = sandbox().anonymous();
    anyone.send(CaCalls.submit(Csrs.of("ocsp.example.test"))).orThrow();
    String certificate = anyone.send(CaCalls.certificate("ocsp.example.test")).text();
    OpenSsl openssl = new OpenSsl(dir, anyone.send(CaCalls.certificate("ca")).text());
    Call post = Call.of("POST", CaCalls.V1 + "ocsp");

    assertThat(
            openssl.ocsp(
                certificate, der -> anyone.send(post.withBody("application/ocsp-request", der))))
        .contains("Response verify OK", "Cert Status: good");
    assertThat(openssl.ocsp(certificate, der -> get(anyone, URLEncoder.encode(base64(der), UTF_8))))
        .contains("Response verify OK", "Cert Status: good");
    // The nonce ends the request, and these bytes put double slashes into its Base64.
    assertThat(
            openssl.ocsp(
                certificate,
                der -> {
                  Arrays.fill(der, der.length - 6, der.length, (byte) 0xFF);
                  assertThat(get(anyone, URLEncoder.encode(base64(der), UTF_8)).body())
                      .hasSizeGreaterThan(500);
                  return get(anyone, base64(der));
                }))
        .contains("Cert Status: good", "FFFFFFFFFFFF");
  }

  private static String base64(byte[] der) {
    return Base64.getEncoder().encodeToString(der);
  }

  private static Reply get(Caller anyone, String question) {
    return anyone.get(CaCalls.V1 + "ocsp/" + question).orThrow();
  }
}
