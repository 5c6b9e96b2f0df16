package flyloft.query;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** JSON put together from the bytes that Postgres sent, which are never parsed or decoded. */
final class JsonBuffer {
  private byte[] bytes = new byte[8192];
  private int size;

  int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  byte[] copyFrom(int start) {
    return Arrays.copyOfRange(bytes, start, size);
  }

  void copyTo(int start, byte[] target, int offset, int length) {
    System.arraycopy(bytes, start, target, offset, length);
  }

  void raw(String ascii) {
    reserve(ascii.length());
    for (int at = 0; at < ascii.length(); at++) {
      bytes[size++] = (byte) ascii.charAt(at);
    }
  }

  void json(byte @Nullable [] json) {
    if (json == null) {
      raw("null");
    } else {
      append(json, 0, json.length);
    }
  }

  void string(byte @Nullable [] utf8) {
    if (utf8 == null) {
      raw("null");
      return;
    }
    raw("\"");
    int done = 0;
    for (int at = 0; at < utf8.length; at++) {
      byte next = utf8[at];
      if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
        append(utf8, done, at);
        raw(escape((char) next));
        done = at + 1;
      }
    }
    append(utf8, done, utf8.length);
    raw("\"");
  }

  private static String escape(char special) {
    return switch (special) {
      case '"' -> "\\\"";
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      default -> (special < 16 ? "\\u000" : "\\u00") + Integer.toHexString(special);
    };
  }

  private void append(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
    }
  }
}
