package flyloft.compliance;

import flyloft.inventory.Wire;
import flyloft.secrets.Redactor;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Reads the kinds of field that scans and patch results share. Text comes out redacted. */
record Fields(Redactor redactor) {
  private static final int LONGEST_NAME = 1000;
  private static final int LONGEST_MESSAGE = 16_000;

  String name(Wire wire, String field) {
    String name = wire.text(field);
    if (name.length() > LONGEST_NAME) {
      throw wire.wrong(field, "at most " + LONGEST_NAME + " characters");
    }
    return redactor.text(name);
  }

  String optionalName(Wire wire, String field) {
    return wire.has(field) ? name(wire, field) : "";
  }

  String message(Wire wire, String field) {
    return message(Objects.requireNonNullElse(wire.optionalText(field), ""));
  }

  /** A long one is cut, but only once it is redacted, or half of a secret might stay. */
  String message(String text) {
    String redacted = redactor.text(text);
    return redacted.codePointCount(0, redacted.length()) <= LONGEST_MESSAGE
        ? redacted
        : redacted.substring(0, redacted.offsetByCodePoints(0, LONGEST_MESSAGE)) + " [cut]";
  }

  static <E extends Enum<E>> E word(Wire wire, String field, E[] all) {
    String given = wire.text(field).strip();
    for (E one : all) {
      if (one.toString().equalsIgnoreCase(given)) {
        return one;
      }
    }
    throw wire.wrong(field, "one of " + List.of(all).toString().toLowerCase(Locale.ROOT));
  }
}
