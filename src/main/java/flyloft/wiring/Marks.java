package flyloft.wiring;

import flyloft.http.Problem;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Edits that can be undone to the byte: a marked block, and lines set aside. The marks are those of
 * the module's {@code wiring.rb}, so each can change or undo what the other wrote.
 */
final class Marks {
  static final String ASIDE = "#flyloft::server# ";
  private static final String BEGIN = "# BEGIN flyloft::server";
  private static final String END = "# END flyloft::server";
  private static final Pattern BLOCK =
      Pattern.compile("(?sdm)\\r?\\n" + BEGIN + "\\b(.*?)^" + END + "\\r?(?:\\n|\\z)");

  private Marks() {}

  static String block(String content, String file) {
    return ("\n" + BEGIN + ", which overwrites this block\n" + content + END + "\n")
        .replace("\n", lineEnd(file));
  }

  static String setAside(String text, Predicate<String> which) {
    return lines(text)
        .map(line -> which.test(line) ? ASIDE + line : line)
        .collect(Collectors.joining());
  }

  static String undo(String text) {
    String rest = BLOCK.matcher(text).replaceAll("");
    // The operator's own lines may lie between two beginnings.
    boolean nested = BLOCK.matcher(text).results().anyMatch(it -> it.group(1).contains(BEGIN));
    if (nested || rest.contains(BEGIN) || rest.contains(END)) {
      throw Problem.invalid(
          "Flyloft's block is damaged. It must lie between the lines '%s' and '%s'"
              .formatted(BEGIN, END));
    }
    return rest.replaceAll("(?dm)^" + ASIDE, "");
  }

  /** Each with its ending. */
  static Stream<String> lines(String text) {
    return text.isEmpty() ? Stream.empty() : Pattern.compile("(?<=\n)").splitAsStream(text);
  }

  static String lineEnd(String text) {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }
}
