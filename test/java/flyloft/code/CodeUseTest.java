package flyloft.code;

import static flyloft.code.CodeDir.PRODUCTION;
import static flyloft.code.CodeDir.PUPPET_7;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.http.Gzip;
import flyloft.http.Json;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodeUseTest {
  private static final String INIT = "modules/m/manifests/init.pp";

  private CodeDir disk;
  private Environments environments;

  @BeforeEach
  void open(@TempDir Path base) {
    disk = new CodeDir(base);
    disk.write(PRODUCTION + INIT, "one");
    environments = new Environments(disk.settings(PUPPET_7));
  }

  @AfterEach
  void close() {
    environments.close();
  }

  @Test
  void onlyWhatWasUsedOrLookedForCounts() {
    CodeUse use = use(reads -> List.of(INIT, "absent").forEach(file -> reads.file(at(file))));
    disk.write(PRODUCTION + "modules/m/manifests/other.pp", "");
    disk.write(PRODUCTION + "modules/n/manifests/init.pp", "");
    disk.chmod(PRODUCTION + INIT, 0600);
    assertThat(use.holdsIn(now())).isTrue();

    disk.write(PRODUCTION + INIT, "two");
    disk.write(PRODUCTION + "absent", "");
    assertThat(use.holdsIn(now())).isFalse();
    assertThat(changes(use)).containsExactly("absent", "m/manifests/init.pp");
  }

  @Test
  void rubyCountsForEveryCatalogEvenInADirectoryThatIsNoModule() {
    CodeUse use = use(reads -> {});
    disk.write("code/modules/not-a-module/lib/puppet/type/x.rb", "");

    assertThat(changes(use)).containsExactly("the modules' lib directories");
  }

  @Test
  void aModuleCountsByItsPlace() {
    CodeUse use = use(reads -> List.of("m", "n").forEach(reads::module));
    disk.move(PRODUCTION + "modules/m", "code/modules/m");

    assertThat(changes(use)).containsExactly("the module m");
  }

  @Test
  void anotherEnvironmentComparesByContentButIsNoHit() {
    CodeUse use = use(reads -> reads.file(at(INIT)));
    disk.write("code/environments/branch/" + INIT, "one");
    assertThat(use.changesIn(snapshot("branch"))).isEmpty();
    assertThat(use.holdsIn(snapshot("branch"))).isFalse();

    disk.write("code/environments/branch/" + INIT, "two");
    assertThat(use.changesIn(snapshot("branch")))
        .extracting(Dependency::label)
        .containsExactly("m/manifests/init.pp");
  }

  @Test
  void aLinkToAnEqualReleaseChangesNothingUnlessPuppetResolvesIt() {
    disk.move(PRODUCTION, "blue");
    disk.write("green/" + INIT, "one");
    disk.link(PRODUCTION, disk.path("blue").toString());
    try (Environments versioned =
        new Environments(disk.settings(PUPPET_7, "versioned_environment_dirs", "true"))) {
      CodeUse use = use(reads -> reads.file(at(INIT)));
      CodeUse resolved =
          CodeReads.of(versioned.snapshot("production").orElseThrow()).orElseThrow().finish();

      disk.link(PRODUCTION, disk.path("green").toString());

      assertThat(use.holdsIn(now())).isTrue();
      assertThat(resolved.holdsIn(versioned.snapshot("production").orElseThrow())).isFalse();
    }
  }

  @Test
  void aDirectoryCountsWithAllThatItsLinksLeadTo() {
    disk.write(PRODUCTION + "a/file", "one");
    disk.link(PRODUCTION + "manifests/linked", "../a");
    disk.link(PRODUCTION + "manifests/loop", ".");
    CodeUse use = use(reads -> {});

    disk.write(PRODUCTION + "a/file", "two");

    assertThat(changes(use)).containsExactly("manifests");
  }

  @Test
  void aSourceDiffersByWhatTheSnapshotsDigestLeavesOut() {
    String directory = PRODUCTION + "modules/m/files";
    disk.write(directory + "/file", "one");
    CodeUse use = use(reads -> reads.source("m", "files"));
    CodeSnapshot before = now();
    assertThat(use.holdsIn(before)).isTrue();

    // File times move in steps of some milliseconds.
    for (int tries = 0; tries < 1000 && changes(use).isEmpty(); tries++) {
      disk.write(directory + "/passing", "");
      disk.delete(directory + "/passing");
    }

    assertThat(now().digest()).isEqualTo(before.digest());
    assertThat(use.holdsIn(now())).isFalse();
  }

  @Test
  void anEditedDataFileDiffersUntilItsKeysAreKnown() {
    disk.write(PRODUCTION + "common.yaml", "one");
    CodeUse use = use(data(Map.of("asked", "1", "other", "1")));

    disk.write(PRODUCTION + "common.yaml", "two");
    assertThat(changes(use)).containsExactly("common.yaml");
    use(data(Map.of("asked", "1", "other", "2")));
    assertThat(changes(use)).isEmpty();

    disk.write(PRODUCTION + "common.yaml", "three");
    use(data(Map.of("asked", "1", "missing", "1")));
    assertThat(changes(use)).containsExactly("common.yaml");
    assertThat(use.keysAskedOf(use.changesIn(now()).get(0))).containsExactly("asked", "missing");
  }

  /** The sizes are those of the example's web role. */
  @Test
  void nodesShareAllButTheirOwnFilesAndARowStaysSmall() {
    List<String> files =
        IntStream.range(0, 150).mapToObj(n -> "modules/m" + n % 15 + "/manifests/c" + n).toList();
    files.forEach(file -> disk.write(PRODUCTION + file, file));
    disk.write(PRODUCTION + "common.yaml", "");
    List<String> keys = IntStream.range(0, 900).mapToObj(n -> "m" + n % 15 + "::key" + n).toList();
    SharedCodeUse sharing = new SharedCodeUse();
    Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int node = 0; node < 20; node++) {
      String own = at("nodes/" + node + ".yaml");
      CodeUse use =
          use(
              reads -> {
                files.forEach(file -> reads.file(at(file)));
                reads.location(own);
                reads.asked(at("common.yaml"), keys);
                reads.values(at("common.yaml"), Map.of());
              });
      CodeUse shared = sharing.share(use);
      parts.add(shared.keys);
      parts.addAll(shared.groups);
      assertThat(Gzip.compress(Json.write(use))).hasSizeLessThan(8_000);
    }

    // The keys, the modules, the environment's own files, common.yaml, and a file for each node.
    assertThat(parts).hasSize(1 + 15 + 1 + 1 + 20);
  }

  private Consumer<CodeReads> data(Map<String, String> values) {
    return reads -> {
      assertThat(reads.asked(at("common.yaml"), List.of("missing", "asked"))).isTrue();
      reads.values(at("common.yaml"), values);
    };
  }

  /** As it comes back from Postgres. */
  private CodeUse use(Consumer<CodeReads> compile) {
    CodeReads reads = CodeReads.of(now()).orElseThrow();
    compile.accept(reads);
    reads.shareValues();
    return Json.read(Json.write(reads.finish()), CodeUse.class);
  }

  private List<String> changes(CodeUse use) {
    return use.changesIn(now()).stream().map(Dependency::label).toList();
  }

  private String at(String path) {
    return disk.path(PRODUCTION + path).toString();
  }

  private CodeSnapshot now() {
    return snapshot("production");
  }

  private CodeSnapshot snapshot(String environment) {
    return environments.snapshot(environment).orElseThrow();
  }
}
