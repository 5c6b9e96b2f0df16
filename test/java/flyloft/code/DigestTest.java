package flyloft.code;

import static flyloft.code.CodeDir.PRODUCTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigestTest {
  private static final String SHA256_OF_ONE =
      "7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed";

  private CodeDir disk;
  private Environments environments;

  @BeforeEach
  void start(@TempDir Path base) {
    disk = new CodeDir(base);
    environments = new Environments(disk.settings(CodeDir.PUPPET_7));
  }

  @AfterEach
  void stop() {
    environments.close();
  }

  @Test
  void equalCodeAgreesWhereverItReallyIs() {
    for (String release : new String[] {"blue", "green"}) {
      disk.write(release + "/manifests/site.pp", "one");
      disk.write(release + "/.git/HEAD", release);
      disk.link(release + "/spec/self", "..");
    }
    disk.link("code/environments/production", "../../blue");
    String blue = now().digest().orElseThrow();

    disk.link("code/environments/production", "../../green");

    try (Environments other = new Environments(disk.settings(CodeDir.PUPPET_7))) {
      assertThat(other.snapshot("production").orElseThrow().digest()).contains(blue);
    }
  }

  @Test
  void coversWhatWouldChangeIt() {
    disk.write("hiera/common.yaml", "one");
    disk.link(PRODUCTION + "data", disk.path("hiera").toString());
    disk.link(PRODUCTION + "again", "data");
    disk.link(PRODUCTION + "masked", "/dev/null");
    CodeSnapshot code = now();

    for (String file :
        new String[] {
          PRODUCTION + "data/common.yaml", PRODUCTION + "./again/common.yaml", "hiera/common.yaml"
        }) {
      assertThat(code.covers(disk.path(file))).as(file).isTrue();
      assertThat(code.fileDigest(disk.path(file))).as(file).contains(SHA256_OF_ONE);
    }
    for (String other :
        new String[] {
          PRODUCTION + "data/nodes/new.yaml", "code/modules/new", PRODUCTION + "data"
        }) {
      assertThat(code.covers(disk.path(other))).as(other).isTrue();
      assertThat(code.fileDigest(disk.path(other))).as(other).isEmpty();
    }
    for (String outside :
        new String[] {
          "code/other",
          PRODUCTION + ".git/HEAD",
          PRODUCTION + "data/.svn",
          PRODUCTION + "data/../x",
          PRODUCTION + "masked"
        }) {
      assertThat(code.covers(disk.path(outside))).as(outside).isFalse();
    }
    assertThat(code.covers(Path.of("manifests"))).isFalse();
  }

  @Test
  void linksThatMultiplyPathsAreWalkedOnce() {
    for (int level = 0; level < 30; level++) {
      disk.link(PRODUCTION + "d" + level + "/a", "../d" + (level + 1));
      disk.link(PRODUCTION + "d" + level + "/b", "../d" + (level + 1));
    }
    disk.write(PRODUCTION + "d30/end", "one");

    assertThat(now().fileDigest(disk.path(PRODUCTION + "d0" + "/a/b".repeat(15) + "/end")))
        .contains(SHA256_OF_ONE);
  }

  @Test
  void aHugeFileCountsWithoutBeingRead() throws IOException {
    try (RandomAccessFile image =
        new RandomAccessFile(disk.write(PRODUCTION + "image", "").toFile(), "rw")) {
      image.setLength(500L << 30);
      String before = await().until(() -> now().digest(), Optional::isPresent).orElseThrow();

      image.write(1);

      assertThat(await().until(() -> now().digest(), Optional::isPresent).orElseThrow())
          .isNotEqualTo(before);
    }
  }

  @Test
  void cannotVouchForAGeneratedFile() {
    disk.link(PRODUCTION + "uptime", "/proc/uptime");

    assertThat(now().digest()).isEmpty();
    assertThat(now().covers(disk.path(PRODUCTION + "uptime"))).isFalse();
  }

  @Test
  void anEvictedEnvironmentStillFollowsTheDisk() {
    disk.write("code/modules/shared/a", "zero");
    IntStream.range(0, 150).forEach(i -> disk.directory("code/environments/e" + i));
    IntStream.range(0, 150).forEach(i -> environments.snapshot("e" + i));

    Path shared = disk.write("code/modules/shared/a", "one");

    for (int i = 0; i < 150; i++) {
      assertThat(environments.snapshot("e" + i).orElseThrow().fileDigest(shared))
          .contains(SHA256_OF_ONE);
    }
  }

  @Test
  void closingEndsTheWatchersThread() {
    long before = watcherThreads();
    now();
    assertThat(watcherThreads()).isGreaterThan(0);

    environments.close();

    await().until(() -> watcherThreads() <= before);
  }

  private static long watcherThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(t -> t.getName().equals("FileSystemWatchService"))
        .count();
  }

  private CodeSnapshot now() {
    return environments.snapshot("production").orElseThrow();
  }
}
