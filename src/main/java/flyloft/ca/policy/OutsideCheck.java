package flyloft.ca.policy;

import flyloft.ca.x509.Durations;
import flyloft.http.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Asks one of the site's own systems about a name and its alt names. */
@FunctionalInterface
interface OutsideCheck {
  /** Throws a 503 if there is no answer. */
  boolean passes(String name, List<String> altNames, UnaryOperator<String> secrets);

  default void ask(String name, List<String> altNames, UnaryOperator<String> secrets) {
    if (!passes(name, altNames, secrets)) {
      throw Problem.invalid("CSR '" + name + "' was refused by an outside check");
    }
  }

  static OutsideCheck from(Block block) {
    Duration timeout = block.text("timeout", Durations::parse).orElse(Duration.ofSeconds(5));
    return block.has("url") ? new HttpCheck(block, timeout) : script(block, timeout);
  }

  private static OutsideCheck script(Block block, Duration timeout) {
    List<String> command =
        block
            .allowing(Set.of("command", "url", "timeout"))
            .texts("command", word -> word)
            .filter(words -> !words.isEmpty() && words.get(0).startsWith("/"))
            .orElseThrow(
                () ->
                    block.wrong(
                        "command", "give a list that begins with an absolute path, or a url"));
    Program program = new Program("An outside check", timeout);
    return (name, altNames, secrets) ->
        program.succeeds(
            command,
            Map.of("FLYLOFT_CERTNAME", name, "FLYLOFT_ALT_NAMES", String.join(",", altNames)),
            "");
  }
}
