package flyloft.wiring;

import flyloft.http.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code --plugins} in the TK_ARGS of Debian's defaults file. */
final class PluginArgument {
  private static final Pattern MENTION = Pattern.compile("^[^#]*\\bTK_ARGS\\+?=");
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?s)[ \\t]*TK_ARGS=(\"(?:[^\"\\\\]++|\\\\.)*\"|'[^']*'|[^\\s\"'\\\\]*)(?:\\s+#.*|\\s*)");
  private static final Pattern PLUGINS =
      Pattern.compile("(?:^|(?<=[\"'=])|[ \\t]+)(?:--plugins|-p)[ =]+([^\\s\"']+)");

  private PluginArgument() {}

  /** systemd expands no variable in this file, so the block repeats the site's own arguments. */
  static String add(String text) {
    String stock = Marks.undo(text);
    List<String> values =
        Marks.lines(stock).filter(MENTION.asPredicate()).map(PluginArgument::value).toList();
    String last = values.isEmpty() ? "" : values.get(values.size() - 1);
    boolean quoted = last.startsWith("\"") || last.startsWith("'");
    String quote = quoted ? last.substring(0, 1) : "\"";
    String given = quoted ? last.substring(1, last.length() - 1) : last;
    Matcher plugins = PLUGINS.matcher(given);
    if (plugins.find()) {
      if (isOurs(plugins.group(1))) {
        return stock;
      }
      throw Problem.invalid(
          "TK_ARGS names the plugin directory %s, and there can be only one"
              .formatted(plugins.group(1)));
    }
    String arguments = (given + " --plugins " + Layout.JARS).strip();
    return Marks.setAside(stock, MENTION.asPredicate())
        + Marks.block("TK_ARGS=" + quote + arguments + quote + "\n", stock);
  }

  /** Also one that was added by hand, as the server would not start once the jars have gone. */
  static String remove(String text) {
    return Marks.lines(Marks.undo(text))
        .map(line -> MENTION.matcher(line).find() ? withoutOurs(line) : line)
        .collect(Collectors.joining());
  }

  private static String withoutOurs(String line) {
    return PLUGINS
        .matcher(line)
        .replaceAll(it -> isOurs(it.group(1)) ? "" : Matcher.quoteReplacement(it.group()));
  }

  private static boolean isOurs(String directory) {
    return Path.of(directory).equals(Layout.JARS);
  }

  private static String value(String line) {
    Matcher assignment = ASSIGNMENT.matcher(line);
    if (!assignment.matches() || line.matches("(?s).*\\$\\{?TK_ARGS.*")) {
      throw Problem.invalid("Write all of TK_ARGS as one line of the form TK_ARGS=\"...\"");
    }
    return assignment.group(1);
  }
}
