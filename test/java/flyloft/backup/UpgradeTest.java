package flyloft.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each release leaves a backup of {@link SampleSite}, which every later one must take whole. */
class UpgradeTest {
  static final Path STORED = Path.of("test/resources/backups");

  @TempDir private Path dir;

  static List<Path> stored() throws IOException {
    try (Stream<Path> files = Files.list(STORED)) {
      return files.filter(file -> file.toString().endsWith(".zip")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("stored")
  void aReleasesBackupIsRestoredMigratedAndRead(Path backup) throws IOException {
    assertThat(Files.size(backup)).isLessThan(200_000);
    Machine machine = Machine.in(dir);

    machine.succeed("restore", backup);

    SampleSite.assertRestored(machine.settings(), dir);
  }

  @Test
  void thisReleaseHasOne() throws IOException {
    Matcher version =
        Pattern.compile("<version>([^<]+)</version>").matcher(Files.readString(Path.of("pom.xml")));
    assertThat(version.find()).isTrue();
    assumeFalse(version.group(1).endsWith("-SNAPSHOT"));
    Path wanted = STORED.resolve(version.group(1) + ".zip");
    Path made = Path.of("target").resolve(wanted.getFileName());
    if (Files.notExists(wanted)) {
      Machine machine = Machine.in(dir);
      SampleSite.fill(machine.settings(), dir);
      Files.deleteIfExists(made);
      machine.succeed("backup", made);
    }
    assertThat(wanted).as("This release's backup. One was just made: commit %s", made).exists();
  }
}
