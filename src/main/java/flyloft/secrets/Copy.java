package flyloft.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A table's row without its secrets.
 *
 * @param hidden the real value of each column that differs, for the column {@code unredacted}
 */
public record Copy(ObjectNode columns, ObjectNode hidden) {
  private static final String CONTEXT = "unredacted columns";

  /** Of a row in the form that {@link Redactor#record} takes. */
  public static Copy of(ObjectNode row, Redactor redactor) {
    ObjectNode columns = (ObjectNode) redactor.record(row);
    return between(redactor.isEmpty() ? columns : Redactor.NONE.record(row), columns);
  }

  public static Copy between(JsonNode real, ObjectNode columns) {
    ObjectNode hidden = columns.objectNode();
    real.forEachEntry(
        (name, value) -> {
          if (!value.equals(columns.get(name))) {
            hidden.set(name, value);
          }
        });
    return new Copy(columns, hidden);
  }

  public boolean differs() {
    return !hidden.isEmpty();
  }

  public @Nullable String text(String column) {
    return columns.path(column).textValue();
  }

  /** Null where nothing is hidden. */
  public byte @Nullable [] unredacted(Keyring keyring) {
    return differs() ? keyring.seal(Gzip.compress(Json.write(hidden)), CONTEXT) : null;
  }

  /** The whole row, as {@code jsonb_populate_record} takes it. */
  public ObjectNode row(Keyring keyring) {
    byte[] unredacted = unredacted(keyring);
    return unredacted == null ? columns : columns.deepCopy().put("unredacted", bytea(unredacted));
  }

  /** The JSON that a column {@code unredacted} holds. */
  public static byte[] reveal(byte[] unredacted, Keyring keyring) {
    return Gzip.expand(keyring.unseal(unredacted, CONTEXT));
  }

  public static String bytea(byte[] bytes) {
    return "\\x" + HexFormat.of().formatHex(bytes);
  }
}
