package flyloft.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.secrets.Redactor;
import flyloft.secrets.StreamRedactor;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The end of what programs have printed. It is redacted before it is cut, so no half shows. */
final class Transcript {
  static final int MOST_CHARS = 64 << 10;

  /** A Puppetfile's URLs may hold passwords that nobody has registered. */
  private static final Pattern CREDENTIALS = Pattern.compile("(?i)(https?://)[^/\\s]{1,2000}@");

  private final Redactor redactor;
  private String text = "";
  private boolean truncated;

  Transcript(Redactor redactor) {
    this.redactor = redactor;
  }

  void add(Path output) throws IOException {
    StreamRedactor stream = new StreamRedactor(redactor);
    char[] chunk = new char[MOST_CHARS / 2];
    try (Reader printed = new InputStreamReader(Files.newInputStream(output), UTF_8)) {
      for (int count = printed.read(chunk); count >= 0; count = printed.read(chunk)) {
        append(stream.add(new String(chunk, 0, count)));
      }
    }
    append(stream.finish());
  }

  private void append(String more) {
    text = withoutCredentials(text + more);
    if (text.length() > MOST_CHARS) {
      int start = text.length() - MOST_CHARS;
      text = text.substring(Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start);
      truncated = true;
    }
  }

  String redact(String message) {
    return withoutCredentials(redactor.text(message));
  }

  private static String withoutCredentials(String text) {
    return CREDENTIALS.matcher(text).replaceAll("$1" + Redactor.MARKER + "@");
  }

  String text() {
    return text;
  }

  boolean isTruncated() {
    return truncated;
  }

  /** The line most likely to say why a program failed: its first complaint, or its last line. */
  String cause() {
    return text.lines()
        .filter(line -> line.matches("(ERROR|FATAL|fatal:|ssh:|Host key|.*Permission denied).*"))
        .findFirst()
        .or(() -> text.lines().filter(line -> !line.isBlank()).reduce((earlier, later) -> later))
        .map(line -> line.replaceFirst("^(ERROR|FATAL)\\s+-> ", "").strip())
        .map(line -> line.codePoints().limit(500).mapToObj(Character::toString).toList())
        .map(characters -> String.join("", characters))
        .orElse("it printed nothing");
  }
}
