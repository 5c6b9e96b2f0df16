package flyloft.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is wrong with a file is found before anything is made, even a Postgres. */
class BackupFileTest {
  @TempDir private Path dir;

  private void assertRefused(Path file, String cause) {
    Path data = dir.resolve("data");
    Settings settings = Settings.parse("data-dir: \"" + data + "\"");
    Restore restore = new Restore(settings, Actor.SYSTEM, Restore.InPlace.SET_ASIDE);
    assertThatThrownBy(() -> restore.from(file))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(cause);
    assertThat(data).doesNotExist();
  }

  @Test
  void aFileOfAnotherKindIsRefused() throws IOException {
    assertRefused(dir.resolve("absent"), "is not a file");
    assertRefused(Files.writeString(dir.resolve("empty"), ""), "not a Flyloft backup");
    Forgery other = new Forgery();
    assertRefused(
        Files.write(dir.resolve("bare"), other.entries.get(BackupFile.DUMP)),
        "not a Flyloft backup");
    other.entries.remove(BackupFile.MANIFEST);
    assertRefused(other.writeIn(dir), "it has no flyloft-backup.json");
  }

  @Test
  void aTruncatedFileIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(Forgery.GENUINE);
    for (int length : new int[] {whole.length / 2, whole.length - 1}) {
      assertRefused(Files.write(dir.resolve("cut"), Arrays.copyOf(whole, length)), "cut short");
    }
  }

  @Test
  void aChangedOrMissingEntryIsNamed() throws IOException {
    Forgery forgery = new Forgery();
    forgery.entries.get(BackupFile.KEY)[5] ^= 1;
    assertRefused(forgery.writeIn(dir), "encryption.key does not match its checksum");
    forgery.entries.remove(BackupFile.KEY);
    assertRefused(forgery.writeIn(dir), "it lacks encryption.key");
  }

  @Test
  void aNewerFormatOrAnOddManifestIsRefused() throws IOException {
    Forgery forgery = new Forgery();
    forgery.manifest.put("schema", "Not a \"name\"");
    assertRefused(forgery.writeIn(dir), "cannot be understood");
    forgery.manifest.put("format", 2).put("something", "new");
    assertRefused(forgery.writeIn(dir), "has format 2");
  }

  // ZIP has fields that nothing reads, such as times, so some flips are harmless.
  @Test
  @Tag("full")
  void noFlippedBitChangesWhatIsRead() throws IOException {
    byte[] whole = Files.readAllBytes(Forgery.GENUINE);
    Forgery genuine = new Forgery();
    Manifest manifest;
    try (BackupFile file = BackupFile.open(Forgery.GENUINE)) {
      manifest = file.manifest();
    }
    int refused = 0;
    for (int at = 0; at < whole.length; at += at < 200 || at > whole.length - 1000 ? 1 : 499) {
      byte[] bytes = whole.clone();
      bytes[at] ^= 4;
      try (BackupFile file = BackupFile.open(Files.write(dir.resolve("flipped"), bytes))) {
        assertThat(file.manifest()).isEqualTo(manifest);
        assertThat(file.key().orElseThrow()).isEqualTo(genuine.entries.get(BackupFile.KEY));
        assertThat(file.dump().readAllBytes()).isEqualTo(genuine.entries.get(BackupFile.DUMP));
      } catch (Problem problem) {
        assertThat(problem.getMessage()).containsAnyOf("damaged", "not a Flyloft backup");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }
}
