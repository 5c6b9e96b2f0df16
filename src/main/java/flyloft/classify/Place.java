package flyloft.classify;

import java.util.Comparator;

/**
 * One thing that a group can set.
 *
 * @param owner the class; empty for a variable or the environment
 * @param name the parameter or the variable; empty for a class itself or the environment
 */
public record Place(Kind kind, String owner, String name) implements Comparable<Place> {
  public static final Place ENVIRONMENT = new Place(Kind.ENVIRONMENT, "", "");

  private static final Comparator<Place> ORDER =
      Comparator.comparing(Place::kind).thenComparing(Place::owner).thenComparing(Place::name);

  /** What is set. */
  public enum Kind {
    ENVIRONMENT,
    CLASS,
    PARAMETER,
    CONFIG_DATA,
    VARIABLE
  }

  @Override
  public int compareTo(Place other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case ENVIRONMENT -> "environment";
      case CLASS -> "class " + owner;
      case PARAMETER -> "parameter " + owner + "::" + name;
      case CONFIG_DATA -> "config_data " + owner + "::" + name;
      case VARIABLE -> "variable " + name;
    };
  }
}
