package flyloft.secrets;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which texts can be redacted without blanking much that is no secret. */
public final class Fitness {
  static final int SHORTEST = 8;
  static final int LONGEST_LEARNED = 16 << 10;
  private static final int LONGEST = 64 << 10;
  private static final int FEWEST_DIFFERENT = 4;

  private static final Pattern ARMOUR = Pattern.compile("-{4,5} ?(BEGIN|END) [A-Z0-9 ]+-{4,5}");
  private static final Pattern WORD = Pattern.compile("\\p{L}\\p{Ll}{0,10}");
  private static final Pattern COMMENT = Pattern.compile("(#|;|//|<!--).*");
  private static final Pattern ONE_TOKEN = Pattern.compile("[\\w+-][\\w+/-]{11,}+=*+");
  private static final Pattern NAMES_A_SECRET =
      Pattern.compile(
          "(?i)(pass(word|wd|phrase)?|pw|secret|token|key|credentials?)[\"']?[\\s=:>]++"
              + "[\"']?(?!/)[^\\s\"']{6}|://[^\\s:/@]++:[^\\s@/]++@");
  private static final Pattern RANDOM_RUN =
      Pattern.compile("(?<![\\p{Alnum}+])(?=[A-Za-z+]*+\\d)(?=[\\d+]*+[A-Za-z])[\\p{Alnum}+]{12}");

  private Fitness() {}

  /** The secret that a value stands for: space around it is no part of it. */
  static String normalised(String value) {
    return Redactor.storable(value).strip();
  }

  /** Why the value cannot be a secret. It never quotes the value. */
  public static Optional<String> objection(String value) {
    String secret = normalised(value);
    if (secret.length() < SHORTEST) {
      return Optional.of(
          "it is too short to redact safely: with fewer than %d characters it would match other text"
              .formatted(SHORTEST));
    } else if (secret.length() > LONGEST) {
      return Optional.of("it is longer than " + LONGEST + " characters");
    } else if (secret.chars().distinct().count() < FEWEST_DIFFERENT) {
      return Optional.of(
          "it has fewer than %d different characters, and would match other text"
              .formatted(FEWEST_DIFFERENT));
    } else if (Redactor.MARKER.contains(secret) || ARMOUR.matcher(secret).matches()) {
      return Optional.of("it is a marker, which every such secret has");
    }
    return Optional.empty();
  }

  /** What to learn from a value. Nobody vouches for it, and it may be a name such as postgres. */
  static Stream<String> worthLearning(String value) {
    String secret = normalised(value);
    return (secret.length() > LONGEST_LEARNED ? lines(secret, true) : Stream.of(secret))
        .filter(it -> it.length() <= LONGEST_LEARNED && objection(it).isEmpty())
        .filter(it -> !WORD.matcher(it).matches());
  }

  /** The lines that count by themselves. A learned value may be a whole configuration file. */
  static Stream<String> lines(String secret, boolean learned) {
    return secret
        .lines()
        .map(String::strip)
        .filter(line -> objection(line).isEmpty() && (!learned || looksSecret(line)));
  }

  private static boolean looksSecret(String line) {
    return RANDOM_RUN.matcher(line).find()
        || ONE_TOKEN.matcher(line).matches()
        || (NAMES_A_SECRET.matcher(line).find() && !COMMENT.matcher(line).matches());
  }
}
