package flyloft.inventory;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Arrays;

/** Where a value lies in a JSON text. Copying bytes is several times faster than rewriting them. */
record Span(int start, int end) {
  /** Moves the parser past the next value. */
  static Span ofNextValue(JsonParser parser) throws IOException {
    parser.nextToken();
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren().finishToken();
    return new Span(start, (int) parser.currentLocation().getByteOffset());
  }

  byte[] in(byte[] json) {
    return Arrays.copyOfRange(json, start, end);
  }
}
