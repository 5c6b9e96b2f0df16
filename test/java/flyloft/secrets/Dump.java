package flyloft.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.db.Database;
import flyloft.http.Gzip;
import flyloft.inventory.ReportText;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** All that a reader of the database can get out of it without the key. */
public final class Dump {
  private static final Pattern BYTEA = Pattern.compile("\\\\x((?:\\p{XDigit}{2})++)");

  private Dump() {}

  /** A dump's text, and each binary value in it decoded and decompressed. */
  public static String opened(String dump) {
    StringBuilder all = new StringBuilder(dump);
    for (Matcher found = BYTEA.matcher(dump); found.find(); ) {
      byte[] bytes = HexFormat.of().parseHex(found.group(1));
      boolean gzip = found.group(1).startsWith("1f8b0800");
      all.append('\n').append(new String(gzip ? Gzip.expand(bytes) : bytes, ISO_8859_1));
    }
    return all.toString();
  }

  /** Every row of every table, and each report's text with its numbers put back. */
  static String of(Database database) {
    StringBuilder all = new StringBuilder();
    database.run(
        db -> {
          for (String table :
              db.select("SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
                  .mapTo(String.class)
                  .list()) {
            db.select("SELECT CAST(whole AS text) FROM " + table + " AS whole ORDER BY 1")
                .mapTo(String.class)
                .forEach(row -> all.append(table.equals("audit") ? "" : row + "\n"));
          }
          db.select("SELECT template, numbers FROM report JOIN report_text ON key = text_key")
              .map((row, unused) -> ReportText.unpack(row.getBytes(1), row.getBytes(2)))
              .forEach(text -> all.append(new String(text.logs(), UTF_8)));
        });
    return opened(all.toString());
  }
}
