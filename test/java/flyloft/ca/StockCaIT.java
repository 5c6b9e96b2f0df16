package flyloft.ca;

import static flyloft.ca.CaCalls.V1;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.x509.KeyType;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the same conversation with the stock CA of Puppet Server 8 and with Flyloft in that server.
 */
@Tag("full")
class StockCaIT {
  private final TestCadir cadir = new TestCadir(new KeyType("rsa", 2048));
  @TempDir Path dir;

  /**
   * With {@code RECORD_STOCK} set, it also rewrites the answers that the quick test compares with.
   */
  @Test
  void everyRouteAnswersAsTheStockCaDoes() throws IOException {
    Map<String, String> stock = converse("ca-stock8", "--stock", "--no-puppetdb");
    if (System.getenv("RECORD_STOCK") != null) {
      StockAnswers.record(stock);
    }

    StockAnswers.assertAgreement(converse("ca-flyloft8"), stock);
    assertThat(stock).isEqualTo(StockAnswers.recorded());
  }

  private Map<String, String> converse(String name, String... kind) {
    List<String> options = new ArrayList<>(List.of(kind));
    options.addAll(
        List.of("--puppet", "8", "--cadir", cadir.writeTo(dir.resolve("ca")).toString()));
    options.addAll(
        List.of("--conf", TestCadir.write(dir.resolve("ca.conf"), RouteScript.CA_CONF).toString()));
    Sandbox sandbox = Sandboxes.named(name, options.toArray(String[]::new));
    Caller anonymous = sandbox.anonymous();
    Transcript transcript = new Transcript(cadir.intermediate);
    new RouteScript(
            cadir,
            call -> withVersion(sandbox.admin().send(call)),
            (pem, call) ->
                anonymous
                    .as(new Identity(Identity.certificates(pem).get(0), Csrs.RSA_KEY))
                    .send(call),
            transcript)
        .run();
    Caller node = sandbox.node("plain.example.test");
    for (Call call : guarded()) {
      transcript.lines.put("anonymous " + call, "" + anonymous.send(call).status());
      transcript.lines.put("a node's " + call, "" + node.send(call).status());
    }
    return transcript.lines;
  }

  private static Reply withVersion(Reply reply) {
    assertThat(reply.header("X-Puppet-Version")).as(reply.toString()).startsWith("8.");
    return reply;
  }

  private static List<Call> guarded() {
    return List.of(
        CaCalls.certificate("ca"),
        CaCalls.crl(),
        CaCalls.text("certificate_request/nobody"),
        CaCalls.text("certificate_revocation_list/other"),
        CaCalls.text("expirations"),
        CaCalls.renew(),
        CaCalls.status("nobody"),
        CaCalls.statuses(""),
        CaCalls.revoke("nobody"),
        CaCalls.delete("nobody"),
        Call.of("DELETE", V1 + "certificate_request/nobody"),
        Call.put(V1 + "certificate_revocation_list", "text/plain", ""),
        Call.put(V1 + "clean", "application/json", "{}"),
        Call.post(V1 + "sign", "application/json", "{}"),
        Call.post(V1 + "sign/all", "application/json", "{}"),
        CaCalls.in("other", CaCalls.statuses("")),
        CaCalls.in("other", CaCalls.submit("nobody", "")),
        CaCalls.text("certificate/ca/../../certificate_statuses/any"),
        CaCalls.text("ocsp/../certificate_statuses/any"));
  }
}
