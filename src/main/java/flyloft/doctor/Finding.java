package flyloft.doctor;

import java.util.Locale;

/**
 * One thing that a check found.
 *
 * @param fix what to do about a warning or a failure; otherwise empty
 */
public record Finding(String check, Result result, String message, String fix) {
  /** Only a failure makes the command fail. */
  public enum Result {
    OK,
    SKIPPED,
    WARNING,
    FAILURE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
