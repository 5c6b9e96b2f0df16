package flyloft.compliance;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much a control matters, the highest first. */
public enum Severity {
  HIGH,
  MEDIUM,
  LOW,
  UNKNOWN;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
