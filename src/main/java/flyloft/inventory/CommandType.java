package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** PuppetDB's commands, and the versions of each that are taken. */
public enum CommandType {
  REPLACE_FACTS("replace facts", 4, 5),
  REPLACE_CATALOG("replace catalog", 6, 9),
  STORE_REPORT("store report", 5, 8),
  DEACTIVATE_NODE("deactivate node", 3, 3),
  REPLACE_CATALOG_INPUTS("replace catalog inputs", 1, 1),
  CONFIGURE_EXPIRATION("configure expiration", 1, 1);

  private final String label;
  private final int oldest;
  private final int current;

  CommandType(String label, int oldest, int current) {
    this.label = label;
    this.oldest = oldest;
    this.current = current;
  }

  /** Takes the name with spaces or with underscores. */
  public static CommandType named(String name) {
    for (CommandType type : values()) {
      if (type.label.equals(name.replace('_', ' '))) {
        return type;
      }
    }
    List<String> known = Arrays.stream(values()).map(CommandType::label).toList();
    throw Problem.invalid("There is no command '%.100s'; there are %s".formatted(name, known));
  }

  public String label() {
    return label;
  }

  public int version() {
    return current;
  }

  /**
   * Reads a payload, or refuses it. A catalog's resources and edges are checked only once they are
   * asked for.
   *
   * @param now the time of a command that may leave its own out
   */
  public Command parse(int version, byte[] payload, Instant now) {
    if (version < oldest || version > current) {
      throw Problem.invalid(
          "'%s' has the versions %d to %d, not %d".formatted(label, oldest, current, version));
    }
    // As in PuppetDB, invalid UTF-8 becomes U+FFFD.
    byte[] json = new String(payload, UTF_8).getBytes(UTF_8);
    return switch (this) {
      case REPLACE_FACTS -> Factset.from(Wire.read(json, "The fact set"));
      case REPLACE_CATALOG -> Catalog.parse(json, version);
      case STORE_REPORT -> Report.from(Wire.read(json, "The report"), version, now);
      case DEACTIVATE_NODE -> Deactivation.from(Wire.read(json, "The deactivation"), now);
      case REPLACE_CATALOG_INPUTS -> CatalogInputs.from(Wire.read(json, "The input list"), now);
      case CONFIGURE_EXPIRATION -> Expiration.from(Wire.read(json, "The expiration"), now);
    };
  }
}
