package flyloft.archive;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes an archive. Until {@link #finish}, any reader finds it cut short. */
final class ArchiveWriter {
  private static final int PRIVATE_FILE = 0100600;

  private final GZIPOutputStream gzip;
  private final TarArchiveOutputStream tar;
  private final Instant now;

  ArchiveWriter(OutputStream out, Instant now) throws IOException {
    this.now = now;
    gzip = new GZIPOutputStream(out, 1 << 16);
    tar = new TarArchiveOutputStream(gzip, "UTF-8");
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setAddPaxHeadersForNonAsciiNames(true);

    ObjectNode metadata = Json.MAPPER.createObjectNode().put("timestamp", Folder.TIME.format(now));
    metadata.put(Folder.MARKS_INACTIVE, true);
    ObjectNode versions = metadata.putObject("command_versions");
    for (Folder folder : Folder.values()) {
      if (folder != Folder.INACTIVE) {
        versions.put(folder.command(), folder.type().version());
      }
    }
    add(Folder.METADATA, Json.write(metadata));
  }

  void add(String path, byte[] content) {
    TarArchiveEntry entry = new TarArchiveEntry(path);
    entry.setSize(content.length);
    entry.setMode(PRIVATE_FILE);
    entry.setModTime(now.getEpochSecond() * 1000);
    try {
      tar.putArchiveEntry(entry);
      tar.write(content);
      tar.closeArchiveEntry();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves the stream open. */
  void finish() throws IOException {
    tar.finish();
    gzip.finish();
    gzip.flush();
  }
}
