package flyloft.ca;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;

/** What the stock CA of Puppet Server 8 answered to {@link RouteScript}. */
final class StockAnswers {
  private static final Path FILE = Path.of("test/resources/ca/stock-8.tsv");

  /** How Flyloft's answer begins where it differs on purpose. docs/ca.md lists each. */
  private static final Map<String, String> DIFFERENCES =
      Map.ofEntries(
          entry("upload the same again", "200"),
          entry("upload one that revokes the CA", "400 text/plain Invalid certs and/or CRLs: "),
          entry("the name ca", "400 text/plain The name ca is reserved"),
          entry("a wildcard", "400 text/plain Subject contains a wildcard"),
          entry(
              "a false signature",
              "400 text/plain CSR contains a public key that does not correspond"),
          entry("a wildcard alt name", "400 text/plain Cert subjectAltName contains a wildcard"),
          entry("an email alt name", "400 text/plain Only DNS and IP names"),
          entry("a password: request", "403"),
          entry("the body {\"desired_state\": \"signed\", \"cert_ttl\": -5}", "400"),
          entry("status as */*", "200 application/json {"),
          entry("no CSR", "400 text/plain The body must hold one PEM certificate request"));

  private StockAnswers() {}

  static Map<String, String> recorded() throws IOException {
    Map<String, String> answers = new LinkedHashMap<>();
    Files.readAllLines(FILE).forEach(line -> answers.put(line.split("\t")[0], line.split("\t")[1]));
    return answers;
  }

  static void record(Map<String, String> answers) throws IOException {
    Files.write(
        FILE, answers.entrySet().stream().map(it -> it.getKey() + "\t" + it.getValue()).toList());
  }

  static void assertAgreement(Map<String, String> flyloft, Map<String, String> stock) {
    assertThat(stock.keySet()).containsAll(flyloft.keySet()).containsAll(DIFFERENCES.keySet());
    SoftAssertions.assertSoftly(
        all ->
            flyloft.forEach(
                (label, answer) -> {
                  if (DIFFERENCES.containsKey(label)) {
                    all.assertThat(answer)
                        .as(label)
                        .startsWith(DIFFERENCES.get(label))
                        .isNotEqualTo(stock.get(label));
                  } else {
                    all.assertThat(answer).as(label).isEqualTo(stock.get(label));
                  }
                }));
  }
}
