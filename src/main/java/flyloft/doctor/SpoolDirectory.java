package flyloft.doctor;

import flyloft.config.Directories;
import flyloft.inventory.InventorySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** What waits in the spool, and whether it could take more during an outage. */
record SpoolDirectory(Configuration configuration) {
  private static final long MEBIBYTE = 1 << 20;

  void check(Notes notes) throws IOException {
    InventorySettings inventory = InventorySettings.from(configuration.settings("inventory"));
    Path spool = inventory.spoolDir();
    List<Path> waiting =
        Directories.list(spool, "").stream()
            .filter(file -> file.getFileName().toString().matches("\\d{18}"))
            .toList();
    // One that is replayed meanwhile has the length 0.
    long bytes = waiting.stream().mapToLong(file -> file.toFile().length()).sum();
    long room = inventory.spoolSize() - bytes;
    String replay = "A running server replays them once it reaches Postgres.";
    if (room < inventory.spoolSize() / 10) {
      notes.fail(
          spool + " is nearly full, and agents get 503 once it is. Commands: " + waiting.size(),
          replay + " Until then, raise flyloft.inventory.spool-size.");
    } else if (!waiting.isEmpty()) {
      notes.warn("Commands that wait in " + spool + ": " + waiting.size(), replay);
    }
    int failed = Directories.list(spool, ".failed").size();
    if (failed > 0) {
      notes.warn(
          "Commands in " + spool + " that could not be stored: " + failed,
          "The server's log says why. Then delete the files that end in .failed.");
    }
    if (Files.exists(spool)) {
      Disk.rightfulOwner(spool, configuration.settings().path("data-dir"))
          .ifPresent(
              user -> notes.fail(spool + " is not " + user + "'s.", "Give it to that user."));
    }
    long free = Files.getFileStore(nearestExisting(spool)).getUsableSpace();
    if (free < room) {
      notes.warn(
          "Its disk has %d MiB free, and it may grow by %d MiB."
              .formatted(free / MEBIBYTE, room / MEBIBYTE),
          "Free some space, or lower flyloft.inventory.spool-size.");
    }
    notes.otherwiseOk("It is empty, and its disk has room.");
  }

  private static Path nearestExisting(Path path) {
    return Files.exists(path) ? path : nearestExisting(Objects.requireNonNull(path.getParent()));
  }
}
