package flyloft.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The server's effective ids, which stand in for a file's own unless the agent asks for those. */
public record ProcessOwner(long user, long group) {
  // The JDK's UnixSystem says 0 for a user who is not in the password file, as in many containers.
  public static ProcessOwner current() {
    try {
      List<String> status = Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1);
      return new ProcessOwner(effective(status, "Uid:"), effective(status, "Gid:"));
    } catch (IOException e) {
      throw new UncheckedIOException("Flyloft needs Linux's /proc", e);
    }
  }

  private static long effective(List<String> status, String label) {
    String line = status.stream().filter(l -> l.startsWith(label)).findFirst().orElseThrow();
    return Long.parseLong(line.split("\t")[2]);
  }
}
