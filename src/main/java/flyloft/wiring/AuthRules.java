package flyloft.wiring;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigResolveOptions;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Flyloft's rules in auth.conf. */
final class AuthRules {
  private static final Pattern LIST = Pattern.compile("(?dm)^[^#/\\n]*\\brules\"?\\s*[:=]\\s*\\[");
  private static final Pattern SHIPPED_RULE = Pattern.compile("(?sm)^\\{$.*?^\\},\\n");

  private AuthRules() {}

  /** A rule that the file has outside the block is the operator's, and is not added again. */
  static String add(String text) {
    String stock = Marks.undo(text);
    List<String> own = names(stock);
    String rules =
        SHIPPED_RULE
            .matcher(Snippets.read("auth-rules.conf"))
            .replaceAll(
                rule ->
                    own.containsAll(namesInList(rule.group()))
                        ? ""
                        : Matcher.quoteReplacement(rule.group()));
    List<String> wanted = new ArrayList<>(namesInList(rules));
    if (wanted.isEmpty()) {
      return stock;
    }
    wanted.addAll(own);
    // Only the parser can tell which of them is the list that counts.
    return LIST.matcher(stock)
        .results()
        .map(
            list ->
                stock.substring(0, list.end())
                    + Marks.block(rules, stock)
                    + stock.substring(list.end()))
        .filter(edited -> names(edited).equals(wanted))
        .findFirst()
        .orElseThrow(() -> Problem.invalid("Its rules must be one list that begins 'rules: ['"));
  }

  private static List<String> namesInList(String rules) {
    return names("authorization.rules: [\n" + rules + "]");
  }

  private static List<String> names(String text) {
    try {
      return ConfigFactory.parseString(text)
          .resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true))
          .getConfigList("authorization.rules")
          .stream()
          .map(rule -> rule.getString("name"))
          .toList();
    } catch (ConfigException e) {
      throw Problem.invalid(String.valueOf(e.getMessage()).replaceFirst("^String: ", "line "));
    }
  }
}
