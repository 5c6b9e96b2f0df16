package flyloft.compliance;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A result's status, the worst first. */
public enum Verdict {
  FAIL,
  ERROR,
  WARN,
  PASS,
  NOT_APPLICABLE;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
