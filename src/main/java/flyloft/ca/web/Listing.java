package flyloft.ca.web;

import static java.nio.charset.StandardCharsets.US_ASCII;

import flyloft.ca.store.ListingStore;
import flyloft.ca.store.ListingStore.StatusRow;
import flyloft.db.Database;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * The JSON array of statuses, requests first. It is read a page at a time as the client takes it,
 * so that neither memory nor a database connection is held for a long list or a slow client.
 */
@SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing but an Enumeration.
final class Listing implements Enumeration<InputStream> {
  private static final int PAGE = 1000;

  private enum Part {
    REQUESTS,
    CERTIFICATES,
    DONE
  }

  private final Database database;
  private final String space;
  private final String state;
  private final ByteArrayOutputStream ready = new ByteArrayOutputStream();
  private final ByteArrayOutputStream page = new ByteArrayOutputStream();
  private final OutputStream encoder;
  private Part part;
  private String after = "";
  private boolean empty = true;

  /** An unknown state lists all. */
  Listing(Database database, String space, String state, boolean gzip) {
    this.database = database;
    this.space = space;
    this.state = Set.of("requested", "signed", "revoked").contains(state) ? state : "";
    part = state.equals("signed") || state.equals("revoked") ? Part.CERTIFICATES : Part.REQUESTS;
    try {
      encoder = gzip ? new UncompressedGzip(ready) : ready;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    page.write('[');
  }

  // Left alone, Jetty would compress the list. Even zlib's quickest level takes three times as long
  // as all the rest, and the usual client is on the same machine.
  private static final class UncompressedGzip extends GZIPOutputStream {
    UncompressedGzip(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.NO_COMPRESSION);
    }
  }

  static byte[] json(StatusRow row) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    write(row, out);
    return out.toByteArray();
  }

  private static void write(StatusRow row, ByteArrayOutputStream out) {
    out.write(row.json(), 0, row.json().length - 1);
    out.writeBytes((",\"state\":\"" + row.state() + "\"}").getBytes(US_ASCII));
  }

  /** Reads the first page at once, so that an outage can still be answered with its status. */
  InputStream stream() {
    return new SequenceInputStream(this);
  }

  @Override
  public boolean hasMoreElements() {
    return part != Part.DONE;
  }

  @Override
  public InputStream nextElement() {
    List<StatusRow> rows =
        database.query(
            db ->
                part == Part.REQUESTS
                    ? ListingStore.requests(db, space, after, PAGE)
                    : ListingStore.certificates(db, space, state, after, PAGE));
    for (StatusRow row : rows) {
      if (!empty) {
        page.write(',');
      }
      write(row, page);
      empty = false;
      after = row.name();
    }
    if (rows.size() < PAGE) {
      part = part == Part.REQUESTS && state.isEmpty() ? Part.CERTIFICATES : Part.DONE;
      after = "";
    }
    return encodePage();
  }

  private InputStream encodePage() {
    try {
      page.writeTo(encoder);
      page.reset();
      if (part == Part.DONE) {
        encoder.write(']');
        encoder.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    InputStream bytes = new ByteArrayInputStream(ready.toByteArray());
    ready.reset();
    return bytes;
  }
}
