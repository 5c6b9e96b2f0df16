package flyloft.secrets;

import java.util.BitSet;
import java.util.List;

/**
 * Redacts a text that comes in chunks, with the same result as {@link Redactor#text}. It holds back
 * only an end that could be the start of a secret. Not for use by several threads.
 */
public final class StreamRedactor {
  /** What it holds back. Keep it as safe as a secret. */
  public record Held(String text, List<Integer> carried, boolean afterMarker) {
    public static final Held NOTHING = new Held("", List.of(), false);
  }

  private final Redactor redactor;
  private String halfCharacter = "";
  private String held = "";

  /** Which of the held characters belong to a match that began before them. */
  private BitSet carried = new BitSet();

  private boolean afterMarker;

  public StreamRedactor(Redactor redactor) {
    this.redactor = redactor;
  }

  /** Goes on where another one stopped, maybe on another server. */
  public StreamRedactor(Redactor redactor, Held earlier) {
    this(redactor);
    held = earlier.text;
    earlier.carried.forEach(carried::set);
    afterMarker = earlier.afterMarker;
  }

  /** After a chunk that ended with a whole character. */
  public Held held() {
    return new Held(held, carried.stream().boxed().toList(), afterMarker);
  }

  /** Returns what is now safe to pass on, which may be nothing. */
  public String add(String chunk) {
    String next = halfCharacter + chunk;
    boolean split = !next.isEmpty() && Character.isHighSurrogate(next.charAt(next.length() - 1));
    int whole = next.length() - (split ? 1 : 0);
    halfCharacter = next.substring(whole);
    held += Redactor.storable(next.substring(0, whole));
    return release(redactor.undecidedFrom(held));
  }

  /** Returns the rest, at the end of the text. */
  public String finish() {
    held += Redactor.storable(halfCharacter);
    halfCharacter = "";
    return release(held.length());
  }

  private String release(int length) {
    if (length == 0) {
      return "";
    }
    BitSet found = redactor.find(held);
    found.or(carried);
    String released = Redactor.masked(held.substring(0, length), found.get(0, length), afterMarker);
    afterMarker = found.get(length - 1);
    carried = found.get(length, held.length());
    held = held.substring(length);
    return released;
  }
}
