package flyloft.hiera;

/** Where an item is. A part that its kind lacks is empty. */
public record Address(Kind kind, String key, String level) {
  public enum Kind {
    LEVEL,
    KEY,
    VALUE
  }

  public static Address ofLevel(String template) {
    return new Address(Kind.LEVEL, "", template);
  }

  public static Address ofKey(String key) {
    return new Address(Kind.KEY, key, "");
  }

  public static Address ofValue(String level, String key) {
    return new Address(Kind.VALUE, key, level);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case LEVEL -> "level '" + level + "'";
      case KEY -> "key '" + key + "'";
      case VALUE -> "key '" + key + "' at level '" + level + "'";
    };
  }
}
