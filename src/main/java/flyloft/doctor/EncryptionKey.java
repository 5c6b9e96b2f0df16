package flyloft.doctor;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.puppet.SavedSettings;
import flyloft.secrets.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Whether the key file is there, private, and the database's own. */
record EncryptionKey(Configuration configuration, Postgres postgres) {
  private static final String COPY = "Copy the key file from another server, or from a backup.";

  void check(Notes notes) throws IOException {
    Settings settings = configuration.settings("encryption");
    KeyFile key = KeyFile.of(settings);
    if (Files.notExists(key.path())) {
      checkMissing(notes, key, settings);
      return;
    }
    checkAccess(notes, key.path(), settings.path("data-dir"));
    // So that a file which is closed to this user is not taken for a damaged one.
    Files.newInputStream(key.path()).close();
    String held;
    try {
      held = key.path() + " holds the key " + key.id();
    } catch (SettingException e) {
      notes.fail(key.path() + " does not hold 32 bytes in Base64.", COPY);
      return;
    }
    List<String> accepted;
    try {
      accepted = acceptedIds();
    } catch (CannotTell why) {
      notes.skip(held + ", which was not tried on the database. " + why.getMessage());
      return;
    }
    if (accepted.isEmpty()) {
      notes.otherwiseOk(held + ", which the new database will take.");
    } else if (!key.opens(postgres.session())) {
      notes.fail(held + ", but the database's is " + String.join(" or ", accepted) + ".", COPY);
    } else if (accepted.size() > 1) {
      notes.warn(
          "A rotation is unfinished: " + accepted.size() + " keys open the database.",
          "Copy the newest key file to every server, and run `puppetserver flyloft key retire`.");
    } else {
      notes.otherwiseOk(held + ", which opens the database.");
    }
  }

  private void checkMissing(Notes notes, KeyFile key, Settings settings) {
    boolean needed;
    try {
      needed = !acceptedIds().isEmpty();
    } catch (CannotTell why) {
      if (SavedSettings.read(settings).isEmpty()) {
        notes.skip("There is no " + key.path() + " yet. " + why.getMessage());
        return;
      }
      needed = true;
    }
    if (needed) {
      notes.fail(key.path() + " is missing.", COPY);
    }
    notes.otherwiseOk(key.path() + " is made at the first start.");
  }

  private List<String> acceptedIds() {
    return postgres.tables().contains("keyring")
        ? KeyFile.acceptedIds(postgres.session())
        : List.of();
  }

  private static void checkAccess(Notes notes, Path file, Path dataDir) throws IOException {
    String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    String fix = "Give it to the server's user, with mode 600.";
    if (!mode.matches("....-.--.")) {
      notes.fail(file + " is open to other users (" + mode + ").", fix);
    } else if (mode.charAt(3) == 'r') {
      notes.warn(file + " can be read by its group (" + mode + ").", fix);
    } else {
      Disk.rightfulOwner(file, dataDir)
          .ifPresent(user -> notes.fail(file + " cannot be read by " + user + ".", fix));
    }
  }
}
