package flyloft.host;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * auth.conf decides as on a stock server, although the host's middleware takes shortcuts. With
 * {@code RECORD_STOCK} set, the stock servers' answers are written anew.
 */
class AuthConfIT {
  private static final Path RESOURCES = Path.of("test/resources/flyloft/host");
  private static final String PACKAGED = "packaged";

  @Test
  void thePackagedRulesDecideAsRecorded() throws Exception {
    Map<String, String> stock = recorded(7);
    stock.keySet().removeIf(call -> !call.startsWith(PACKAGED));

    assertAgreement(new AuthScript(Sandboxes.flyloft()).run(PACKAGED), stock);
  }

  @Tag("full")
  @Test
  void stockPuppet7DecidesAsRecorded() throws Exception {
    checkStock(7);
  }

  @Tag("full")
  @Test
  void stockPuppet8DecidesAsRecorded() throws Exception {
    checkStock(8);
  }

  @Tag("full")
  @Test
  void editedRulesDecideAsOnStockPuppet7() throws Exception {
    assertAgreement(converse(Sandboxes.named("auth7")), recorded(7));
  }

  @Tag("full")
  @Test
  void editedRulesDecideAsOnStockPuppet8() throws Exception {
    assertAgreement(converse(Sandboxes.named("auth8", "--puppet", "8")), recorded(8));
  }

  private static void checkStock(int puppet) throws Exception {
    Map<String, String> stock =
        converse(
            Sandboxes.named(
                "auth-stock" + puppet, "--stock", "--no-puppetdb", "--puppet", "" + puppet));
    if (System.getenv("RECORD_STOCK") != null) {
      Files.write(
          recording(puppet),
          stock.entrySet().stream().map(it -> it.getKey() + "\t" + it.getValue()).toList());
    }
    assertAgreement(stock, recorded(puppet));
  }

  private static Map<String, String> converse(Sandbox sandbox) throws Exception {
    AuthScript script = new AuthScript(sandbox);
    Map<String, String> answers = new TreeMap<>(script.run(PACKAGED));
    edit(sandbox, "red", "blue", false);
    answers.putAll(script.run("edited"));
    edit(sandbox, "blue", "red", true);
    Map<String, String> byHeaders = script.run("by headers");
    assertThat(byHeaders).containsValue("200 versioned");
    answers.putAll(byHeaders);
    return answers;
  }

  private static void edit(Sandbox sandbox, String strict, String lax, boolean headers)
      throws IOException {
    String rules = Files.readString(RESOURCES.resolve("edited-rules.conf"));
    Files.writeString(
        sandbox.directory().resolve("server1/conf.d/auth.conf"),
        "authorization { version: 1, allow-header-cert-info: %s, rules: [\n%s] }"
            .formatted(headers, rules.replace("STRICT", strict).replace("LAX", lax)));
    sandbox.reload();
  }

  private static void assertAgreement(Map<String, String> answers, Map<String, String> stock) {
    assertThat(answers.keySet()).isEqualTo(stock.keySet());
    assertThat(stock.values()).anyMatch(it -> it.startsWith("403")).contains("200 versioned");
    SoftAssertions.assertSoftly(
        all ->
            answers.forEach(
                (call, answer) -> all.assertThat(answer).as(call).isEqualTo(stock.get(call))));
  }

  private static Map<String, String> recorded(int puppet) throws IOException {
    Map<String, String> answers = new TreeMap<>();
    Files.readAllLines(recording(puppet))
        .forEach(line -> answers.put(line.split("\t")[0], line.split("\t")[1]));
    return answers;
  }

  private static Path recording(int puppet) {
    return RESOURCES.resolve("stock-" + puppet + ".tsv");
  }
}
