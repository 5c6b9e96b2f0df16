package flyloft.code;

import static flyloft.code.CodeDir.PRODUCTION;
import static flyloft.code.CodeDir.PUPPET_7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs with file events, and as on a file system that has none. */
@ParameterizedClass(name = "events: {0}")
@ValueSource(booleans = {true, false})
class FreshnessTest {
  private static final String SITE = PRODUCTION + "manifests/site.pp";

  @Parameter boolean events;
  private CodeDir disk;
  private Environments environments;

  @BeforeEach
  void start(@TempDir Path base) {
    disk = new CodeDir(base);
    disk.write(SITE, "one");
    environments =
        new Environments(
            disk.settings(PUPPET_7),
            events ? FileSystemTypes.LOCAL : Set.of(),
            disk.directory("tmp"));
  }

  @AfterEach
  void stop() {
    environments.close();
    assertThat(disk.path("tmp")).isEmptyDirectory();
  }

  @Test
  void changesElsewhereKeepTheSnapshot() {
    disk.write(PRODUCTION + ".git/HEAD", "a");
    CodeSnapshot before = settled();

    disk.write("code/environments/other/manifests/site.pp", "x");
    disk.write("unrelated", "x");
    disk.write(PRODUCTION + ".git/HEAD", "b");

    assertThat(now()).isSameAs(before);
  }

  @Test
  void anUndoneChangeGivesANewSnapshotWithTheSameDigest() {
    CodeSnapshot before = settled();

    disk.write(SITE, "two");
    disk.write(SITE, "one");

    assertThat(now()).isNotSameAs(before);
    assertThat(settled().digest()).isEqualTo(before.digest());
  }

  @Test
  void seesAnEditThatKeepsSizeAndMtime() throws IOException {
    FileTime mtime = Files.getLastModifiedTime(disk.path(SITE));
    CodeSnapshot before = settled();

    Files.setLastModifiedTime(disk.write(SITE, "two"), mtime);

    assertThat(settled().digest()).isNotEqualTo(before.digest());
  }

  @Test
  void seesEachOfManyQuickEditsFromSeveralThreads() {
    IntStream.range(0, 4)
        .parallel()
        .forEach(
            thread -> {
              for (int edit = 0; edit < 25; edit++) {
                disk.directory(PRODUCTION + "modules/m" + thread + "_" + edit);
                assertThat(now().modules()).containsKey("m" + thread + "_" + edit);
              }
            });
  }

  @Test
  void seesModesNewDirectoriesAndRemovals() {
    assertSeen(() -> disk.chmod(SITE, 0755));
    assertSeen(() -> disk.directory(PRODUCTION + "data/nodes"));
    assertSeen(() -> disk.write(PRODUCTION + "data/nodes/a.yaml", "a"));
    assertSeen(() -> disk.delete(PRODUCTION + "data"));
  }

  @Test
  void seesGlobalModulesThatDidNotExist() {
    assertSeen(() -> disk.write("code/modules/ntp/manifests/init.pp", "a"));
    assertSeen(() -> disk.write("code/modules/ntp/manifests/init.pp", "b"));
  }

  @Test
  void seesADirectoryRenamedIntoPlace() {
    disk.write("staging/manifests/site.pp", "two");
    assertSeen(
        () -> {
          disk.move(PRODUCTION, "old");
          disk.move("staging", PRODUCTION);
        });
    assertSeen(() -> disk.write(SITE, "three"));
  }

  @Test
  void seesASwappedAncestor() {
    disk.move("code", "blue");
    disk.link("code", "blue");
    disk.write("green/environments/production/manifests/site.pp", "two");

    assertSeen(() -> disk.link("code", "green"));
    assertSeen(() -> disk.write("green/environments/production/manifests/site.pp", "three"));
  }

  @Test
  void followsLinksThatLeadOutside() {
    disk.write("a/data/common.yaml", "a");
    disk.write("b/data/common.yaml", "b");
    disk.link("current", "a");
    disk.link(PRODUCTION + "data", "../../../current/data/");
    disk.link(PRODUCTION + "later", disk.path("not/yet").toString());
    disk.link(PRODUCTION + "manifests/loop", "..");
    disk.link(PRODUCTION + "self", "self");

    assertSeen(() -> disk.write("a/data/common.yaml", "c"));
    assertSeen(() -> disk.link("current", "b"));
    assertSeen(() -> disk.write("not/yet", "here"));
    assertSeen(() -> disk.write("not/yet", "there"));
  }

  @Test
  void seesAnEditThroughAHardLink() throws IOException {
    Files.createLink(disk.directory("elsewhere").resolve("site.pp"), disk.path(SITE));

    assertSeen(() -> disk.write("elsewhere/site.pp", "two"));
  }

  @Test
  void seesANewMatchOfAGlob() {
    disk.write(PRODUCTION + "environment.conf", "modulepath = " + disk.path("teams/*/modules"));
    disk.directory("teams/web");

    assertSeen(() -> disk.directory("teams/web/modules/nginx"));
    assertSeen(() -> disk.directory("teams/db/modules/pg"));
    assertThat(now().modules()).containsOnlyKeys("nginx", "pg");
  }

  @Test
  void seesAChangeAmongMoreEventsThanAreKept() {
    assertSeen(
        () -> {
          IntStream.range(0, 600).forEach(i -> disk.write("code/noise" + i, ""));
          disk.directory("code/modules/ntp");
        });
  }

  @Test
  void survivesACleanedTempDirectory() {
    assertSeen(
        () -> {
          disk.delete("tmp");
          disk.directory("tmp");
          disk.write(SITE, "two");
        });
    assertSeen(() -> disk.write(SITE, "three"));
  }

  @Test
  void followsTheDiskWhenNothingMoreCanBeWatched() {
    settled();
    disk.delete("tmp");

    assertSeen(() -> disk.write(SITE, "two"));
    assertSeen(() -> disk.write(SITE, "three"));
    disk.directory("tmp");
  }

  @Test
  void seesAWriteThatRaisesNoEventInTheEnd() throws IOException {
    CodeSnapshot before = settled();

    Files.createLink(disk.path("late-link"), disk.path(SITE));
    disk.write("late-link", "two");

    await().atMost(Duration.ofMinutes(1)).until(() -> now() != before);
  }

  @Test
  void anEnvironmentComesAndGoes() {
    assertThat(environments.snapshot("test")).isEmpty();
    disk.directory("code/environments/test");
    assertThat(environments.snapshot("test")).isPresent();
    disk.delete("code/environments/test");
    assertThat(environments.snapshot("test")).isEmpty();
  }

  @Test
  void anOutdatedSnapshotDoesNotDigestNewerFiles() {
    CodeSnapshot before = now();

    disk.write(SITE, "two");

    assertThat(before.digest()).isEmpty();
  }

  private void assertSeen(Runnable change) {
    CodeSnapshot before = settled();
    change.run();
    assertThat(now()).isNotSameAs(before);
    assertThat(settled().digest()).isNotEqualTo(before.digest());
  }

  private CodeSnapshot now() {
    return environments.snapshot("production").orElseThrow();
  }

  /** Where a stat has to vouch for a file, it can only do so once the clock has ticked. */
  private CodeSnapshot settled() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .until(this::now, snapshot -> snapshot.digest().isPresent());
  }
}
