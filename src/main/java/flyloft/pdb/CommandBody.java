package flyloft.pdb;

import flyloft.http.Problem;
import flyloft.http.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** Reads a command's JSON. The limit holds both for what is sent and for what that expands to. */
final class CommandBody {
  private CommandBody() {}

  static byte[] read(Request request, int limit) {
    // First, since a client that is still sending would miss a refusal.
    byte[] sent = request.readBody(limit, "flyloft." + PdbSettings.MAX_COMMAND_SIZE);
    if (!Set.of("", "application/json").contains(request.mediaType())) {
      throw new Problem(
          415,
          "The content type " + request.mediaType() + " is not supported: send application/json");
    }
    String encoding = request.header("content-encoding").toLowerCase(Locale.ROOT);
    if (!Set.of("", "identity", "gzip").contains(encoding)) {
      throw new Problem(
          415, "The content encoding " + encoding + " is not supported: send gzip or identity");
    }
    return encoding.equals("gzip") ? expand(sent, limit) : sent;
  }

  private static byte[] expand(byte[] packed, int limit) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed), 8192)) {
      byte[] plain = in.readNBytes(limit);
      if (in.read() >= 0) {
        throw new Problem(
            413,
            "The command is too large once expanded: the limit is %d bytes (flyloft.%s)"
                .formatted(limit, PdbSettings.MAX_COMMAND_SIZE));
      }
      return plain;
    } catch (IOException e) {
      throw Problem.invalid("The request body is not valid gzip");
    }
  }
}
