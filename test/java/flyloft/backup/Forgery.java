package flyloft.backup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The first release's backup, taken apart so that a test can spoil it. */
final class Forgery {
  static final Path GENUINE = UpgradeTest.STORED.resolve("0.1.0.zip");

  final Map<String, byte[]> entries = new TreeMap<>();
  final ObjectNode manifest;

  Forgery() throws IOException {
    try (ZipFile zip = new ZipFile(GENUINE.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
      }
    }
    manifest = (ObjectNode) Json.read(entries.get(BackupFile.MANIFEST));
  }

  /** With a checksum to match. */
  void replaceDump(byte[] dump) throws IOException {
    entries.put(BackupFile.DUMP, dump);
    String sum = BackupFile.copy(new ByteArrayInputStream(dump), OutputStream.nullOutputStream());
    manifest.withObject("/sha256").put(BackupFile.DUMP, sum);
  }

  Path writeIn(Path dir) throws IOException {
    entries.replace(BackupFile.MANIFEST, Json.write(manifest));
    Path file = dir.resolve("forged.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return file;
  }
}
