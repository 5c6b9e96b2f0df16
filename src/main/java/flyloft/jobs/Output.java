package flyloft.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.secrets.Redactor;
import flyloft.secrets.StreamRedactor;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.function.BiConsumer;

/**
 * Redacts and caps one run's output. All that it must remember is its {@link Place}, so each piece
 * can come to another server.
 */
final class Output {
  // A row costs about this much, which bounds how many a node can make.
  private static final int ROW = 64;

  /** {@code stored} is in bytes, and -1 once the log has been cut. */
  record Place(Mark stdout, Mark stderr, long stored) {
    static final Place START = new Place(Mark.START, Mark.START, 0);
  }

  /** Of one stream. */
  record Mark(long received, StreamRedactor.Held held) {
    static final Mark START = new Mark(0, StreamRedactor.Held.NOTHING);
  }

  private final Redactor redactor;
  private final int most;
  private final BiConsumer<String, String> store;
  private Mark stdout;
  private Mark stderr;
  private long stored;

  Output(Place place, Redactor redactor, int most, BiConsumer<String, String> store) {
    this.redactor = redactor;
    this.most = most;
    this.store = store;
    stdout = place.stdout;
    stderr = place.stderr;
    stored = place.stored;
  }

  /** Ignores a piece that does not follow the last one. True if all up to their ends has come. */
  boolean add(Reports.Piece out, Reports.Piece err) {
    stdout = add("stdout", stdout, out);
    stderr = add("stderr", stderr, err);
    return stdout.received == out.to() && stderr.received == err.to();
  }

  private Mark add(String stream, Mark mark, Reports.Piece piece) {
    if (piece.from() != mark.received || piece.to() == piece.from()) {
      return mark;
    }
    StreamRedactor redacting = new StreamRedactor(redactor, mark.held);
    keep(stream, redacting.add(piece.text()));
    return new Mark(piece.to(), redacting.held());
  }

  /** Where the output was cut, or its process killed, its end may be the first half of a secret. */
  void finish(Reports.End end) {
    if (end.cut()) {
      cut();
    } else {
      keep("stdout", rest(stdout, end));
      keep("stderr", rest(stderr, end));
    }
  }

  private String rest(Mark mark, Reports.End end) {
    String rest = new StreamRedactor(redactor, mark.held).finish();
    return rest.isEmpty() || end.byItself() ? rest : Redactor.MARKER;
  }

  private void keep(String stream, String text) {
    if (stored < 0 || text.isEmpty()) {
      return;
    }
    ByteBuffer fits =
        ByteBuffer.allocate((int) Math.max(0, Math.min(most - stored, text.length() * 3L)));
    CharBuffer rest = CharBuffer.wrap(text);
    var unused = UTF_8.newEncoder().encode(rest, fits, true);
    if (rest.position() > 0) {
      store.accept(stream, text.substring(0, rest.position()));
    }
    stored += Math.max(ROW, fits.position());
    if (rest.hasRemaining()) {
      cut();
    }
  }

  private void cut() {
    if (stored >= 0) {
      store.accept("stderr", "\n[The log is cut off here: see jobs.max-log-size]\n");
      stored = -1;
    }
  }

  Place place() {
    return new Place(stdout, stderr, stored);
  }
}
