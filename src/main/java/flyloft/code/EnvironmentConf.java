package flyloft.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings in an environment.conf, as written. */
record EnvironmentConf(Map<String, String> settings) {
  private static final int RUBY = Pattern.UNIX_LINES;
  private static final Pattern SECTION = Pattern.compile("\\s*\\[(\\w+)]\\s*", RUBY);
  private static final Pattern SETTING = Pattern.compile("\\s*(\\w+)\\s*=\\s*(.*)", RUBY);
  private static final Pattern NOTHING = Pattern.compile("\\s*(#.*)?", RUBY);
  private static final Pattern END_SPACE = Pattern.compile("(?<!\\s)\\s+\\z");
  private static final Pattern END_QUOTES = Pattern.compile("\\A[\"']|[\"']\\z");

  static EnvironmentConf parse(byte[] content) throws NotUnderstood {
    Map<String, String> settings = new HashMap<>();
    boolean inMain = true;
    int number = 0;
    for (String line : text(content).split("\n")) {
      number++;
      Matcher section = SECTION.matcher(line);
      Matcher setting = SETTING.matcher(line);
      if (section.matches()) {
        inMain = section.group(1).equals("main");
      } else if (setting.matches()) {
        String value = trim(END_QUOTES.matcher(trim(setting.group(2))).replaceAll(""));
        // Puppet takes whatever is in braces for a file's owner and mode, even ${name}.
        if (value.contains("{")) {
          throw new NotUnderstood("line " + number + " of environment.conf has braces");
        }
        if (inMain) {
          settings.putIfAbsent(setting.group(1), value);
        }
      } else if (!NOTHING.matcher(line).matches()) {
        throw new NotUnderstood("line " + number + " of environment.conf is not 'name = value'");
      }
    }
    return new EnvironmentConf(settings);
  }

  /** A setting that takes text. */
  Optional<String> get(String name) throws NotUnderstood {
    String value = settings.get(name);
    if ("true".equalsIgnoreCase(value) || "false".equalsIgnoreCase(value)) {
      throw new NotUnderstood(name + " in environment.conf cannot be " + value);
    }
    return Optional.ofNullable(value);
  }

  private static String trim(String value) {
    return END_SPACE.matcher(value).replaceFirst("");
  }

  private static String text(byte[] content) throws NotUnderstood {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
    } catch (CharacterCodingException e) {
      throw new NotUnderstood("environment.conf is not in UTF-8");
    }
  }
}
