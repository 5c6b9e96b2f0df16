package flyloft.ca;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;

/** OpenSSL as an outside judge. It gets the bundle and the CRLs, and trusts only the root. */
record OpenSsl(Path dir, String bundle) {
  static Outcome run(Object... arguments) {
    return Outcome.run(
        Stream.concat(Stream.of("openssl"), Stream.of(arguments).map(String::valueOf))
            .toArray(String[]::new));
  }

  private Path file(String name, String text) {
    return TestCadir.write(dir.resolve(name), text);
  }

  /** What it says of the certificate when it checks the whole chain, and each CRL. */
  String verify(String certificate, String crls) {
    return run(
            "verify",
            "-x509_strict",
            "-crl_check_all",
            "-no-CApath",
            "-no-CAstore",
            "-CAfile",
            file("bundle.pem", bundle),
            "-CRLfile",
            file("crls.pem", crls),
            file("leaf.pem", certificate))
        .output();
  }

  /** What it makes of the answer to its own OCSP request, which has a nonce. */
  String ocsp(String certificate, Function<byte[], Reply> responder) {
    Path issuer = file("bundle.pem", bundle);
    Path request = dir.resolve("request.der");
    run("ocsp", "-issuer", issuer, "-cert", file("leaf.pem", certificate), "-reqout", request)
        .orThrow();
    try {
      Path answer =
          Files.write(
              dir.resolve("answer.der"),
              responder.apply(Files.readAllBytes(request)).orThrow().body());
      return run(
              "ocsp",
              "-reqin",
              request,
              "-respin",
              answer,
              "-CAfile",
              issuer,
              "-no-CApath",
              "-no-CAstore",
              "-resp_text")
          .output();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
