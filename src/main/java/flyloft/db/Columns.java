package flyloft.db;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the columns for which JDBC has no getter. */
public final class Columns {
  private Columns() {}

  public static Instant time(ResultSet row, String name) throws SQLException {
    return Objects.requireNonNull(optionalTime(row, name));
  }

  public static @Nullable Instant optionalTime(ResultSet row, String name) throws SQLException {
    OffsetDateTime time = row.getObject(name, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  public static List<String> texts(ResultSet row, String name) throws SQLException {
    return Objects.requireNonNull(optionalTexts(row, name));
  }

  public static @Nullable List<String> optionalTexts(ResultSet row, String name)
      throws SQLException {
    Array array = row.getArray(name);
    return array == null ? null : List.of((String[]) array.getArray());
  }
}
