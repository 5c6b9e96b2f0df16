package flyloft.query;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import flyloft.http.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/**
 * A statement's rows as JSON, fetched as the reader asks for more. A failure on the way is an
 * IOException, and the array is left open, so that part of an answer never passes for all of it.
 */
final class Answer extends InputStream {
  private static final int CHUNK_BYTES = 64 << 10;
  private static final int FETCH_BYTES = 2 << 20;
  private static final int FIRST_FETCH_ROWS = 16;
  private static final int MOST_FETCH_ROWS = 2048;

  /** What is around the rows. */
  enum Shape {
    ARRAY,
    /** The first row alone, or nothing. */
    ONE
  }

  private final Session session;
  private final Statement statement;
  private final Shape shape;
  private final boolean pretty;
  private final JsonBuffer buffer = new JsonBuffer();
  private final ResultSet rows;
  private int sent;
  private int widestRow;
  private boolean complete;
  private boolean failed;

  /** Takes over the session. The first chunk is ready on return, so a bad query throws here. */
  Answer(Session session, Statement statement, Shape shape, boolean pretty) {
    this.session = session;
    this.statement = statement;
    this.shape = shape;
    this.pretty = pretty;
    rows = session.work(() -> session.query(statement.sql(), FIRST_FETCH_ROWS));
    buffer.raw(shape == Shape.ARRAY ? "[" : "");
    fill();
  }

  /** Its length, if all of it is at hand and none has been read. */
  Optional<Integer> length() {
    return complete ? Optional.of(buffer.size()) : Optional.empty();
  }

  private void fill() {
    complete = session.work(this::writeChunk);
    if (complete) {
      session.close();
    }
  }

  private boolean writeChunk() throws SQLException {
    while (buffer.size() < CHUNK_BYTES) {
      if (!rows.next()) {
        buffer.raw(shape == Shape.ARRAY ? "]" : "");
        return true;
      }
      buffer.raw(widestRow == 0 ? "" : pretty ? ", " : ",");
      int start = buffer.size();
      statement.write(rows, buffer);
      if (pretty) {
        indent(start);
      }
      if (shape == Shape.ONE) {
        return true;
      }
      if (buffer.size() - start > widestRow) {
        widestRow = buffer.size() - start;
        rows.setFetchSize(Math.max(1, Math.min(MOST_FETCH_ROWS, FETCH_BYTES / widestRow)));
      }
    }
    return false;
  }

  private void indent(int start) {
    ByteArrayOutputStream indented = new ByteArrayOutputStream();
    try (JsonParser row = Json.MAPPER.createParser(buffer.copyFrom(start));
        JsonGenerator out = Json.MAPPER.createGenerator(indented).useDefaultPrettyPrinter()) {
      while (row.nextToken() != null) {
        if (row.currentToken().isNumeric()) {
          out.writeNumber(row.getText());
        } else {
          out.copyCurrentEvent(row);
        }
      }
    } catch (IOException pastTheParsersLimits) {
      return;
    }
    buffer.truncate(start);
    buffer.json(indented.toByteArray());
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (failed) {
      throw new IOException("The answer was cut short");
    }
    if (sent == buffer.size()) {
      if (complete) {
        return -1;
      }
      buffer.truncate(0);
      sent = 0;
      try {
        fill();
      } catch (RuntimeException e) {
        failed = true;
        throw new IOException("The answer was cut short: " + e.getMessage(), e);
      }
    }
    int count = Math.min(length, buffer.size() - sent);
    buffer.copyTo(sent, target, offset, count);
    sent += count;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public void close() {
    session.close();
  }
}
