package flyloft.console.ui;

import java.util.Locale;
import java.util.stream.Stream;

/** The meaning of a colour. A word always goes with it. */
public enum Tone {
  GOOD(
      "unchanged success succeeded signed valid active up hit done passed compliant added finished deployed pass current updated"),
  INFO("changed running notice deploying building switching updates"),
  WARN("noop requested pending waiting queued warning expiring miss skipped offline warn medium"),
  BAD(
      "failed failure error err crit alert emerg revoked expired down lost removed timeout refused fail high security"),
  PLAIN("");

  private final String states;

  Tone(String states) {
    this.states = " " + states + " ";
  }

  /** Of a state as the API names it. */
  public static Tone of(String state) {
    return Stream.of(values())
        .filter(tone -> tone.states.contains(" " + state + " "))
        .findFirst()
        .orElse(PLAIN);
  }

  /** Its class in the stylesheet. */
  public String css() {
    return name().toLowerCase(Locale.ROOT);
  }
}
