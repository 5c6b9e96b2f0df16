package flyloft.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * A catalog's content, compressed once and left open at its end. Each answer appends its own fields
 * as one uncompressed block, so a hit costs a copy and no compression.
 *
 * @param deflated all but the closing brace, ending on a byte boundary without a final block
 * @param crc of the same bytes before compression
 * @param length of the same bytes before compression
 */
record PackedCatalog(byte[] deflated, int crc, int length) {
  private static final byte[] GZIP_HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
  private static final int MAX_BLOCK = 0xffff;
  private static final int BLOCK_HEADER = 5;

  static PackedCatalog of(byte[] content) {
    int length = content.length - 1;
    CRC32 crc = new CRC32();
    crc.update(content, 0, length);
    Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    deflater.setInput(content, 0, length);
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    byte[] buffer = new byte[1 << 15];
    int count;
    do {
      count = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
      deflated.write(buffer, 0, count);
    } while (count == buffer.length);
    deflater.end();
    return new PackedCatalog(deflated.toByteArray(), (int) crc.getValue(), length);
  }

  /** The whole catalog in gzip, with these fields at its end. */
  byte[] gzipWith(ObjectNode fields) {
    byte[] tail = fields.isEmpty() ? new byte[] {'}'} : Json.write(fields);
    if (!fields.isEmpty()) {
      tail[0] = ',';
    }
    int blocks = (tail.length + MAX_BLOCK - 1) / MAX_BLOCK;
    int size = GZIP_HEADER.length + deflated.length + blocks * BLOCK_HEADER + tail.length + 8;
    ByteBuffer out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    out.put(GZIP_HEADER).put(deflated);
    for (int from = 0; from < tail.length; from += MAX_BLOCK) {
      int count = Math.min(MAX_BLOCK, tail.length - from);
      out.put((byte) (from + count == tail.length ? 1 : 0));
      out.putShort((short) count).putShort((short) ~count).put(tail, from, count);
    }
    return out.putInt(continueCrc(tail)).putInt(length + tail.length).array();
  }

  byte[] content() {
    return Gzip.expand(gzipWith(Json.MAPPER.createObjectNode()));
  }

  // The JDK's CRC32 cannot start from a given value.
  private int continueCrc(byte[] more) {
    int state = ~crc;
    for (byte next : more) {
      state ^= next & 0xff;
      for (int bit = 0; bit < 8; bit++) {
        state = (state >>> 1) ^ (0xEDB88320 & -(state & 1));
      }
    }
    return ~state;
  }
}
