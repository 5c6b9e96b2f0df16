package flyloft.ca.x509;

import flyloft.http.Problem;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lifetimes as Puppet writes them: seconds, or a sum such as {@code 1y 30d}. */
public final class Durations {
  public static final Duration LONGEST = Duration.ofDays(50 * 365);

  private static final Pattern PART = Pattern.compile("(\\d{1,10})([ydhms]?)");

  private Durations() {}

  public static Duration parse(String written) {
    String text = written.replace(" ", "");
    long seconds = 0;
    if (text.length() < 60 && text.matches("\\d{1,10}|(\\d{1,10}[ydhms])+")) {
      for (Matcher part = PART.matcher(text); part.find(); ) {
        seconds += Long.parseLong(part.group(1)) * secondsIn(part.group(2));
      }
    }
    if (seconds <= 0 || seconds > LONGEST.toSeconds()) {
      throw Problem.invalid(
          "'" + written + "' is no duration from 1s to 50y: give one such as 12h, 90d or 5y");
    }
    return Duration.ofSeconds(seconds);
  }

  private static long secondsIn(String unit) {
    return switch (unit) {
      case "y" -> 365 * 86_400;
      case "d" -> 86_400;
      case "h" -> 3600;
      case "m" -> 60;
      default -> 1;
    };
  }
}
