package flyloft.ca;

import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.db.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordedAnswersTest {
  @Test
  void everyRouteAnswersAsTheStockCaDid(@TempDir Path dir) throws IOException {
    TestCadir cadir = new TestCadir(new KeyType("rsa", 2048));
    try (TestServer server = new TestServer(TestPostgres.settings(""), dir.resolve("server1"))) {
      cadir.writeTo(server.cadir());
      server.caConf("allow-auto-renewal", true).caConf("allow-subject-alt-names", true).start();

      RouteScript script =
          new RouteScript(
              cadir,
              server::send,
              (pem, call) -> server.send(TestServer.client(Pem.certificates(pem, "").get(0)), call),
              new Transcript(cadir.intermediate));

      StockAnswers.assertAgreement(script.run(), StockAnswers.recorded());
    }
  }
}
