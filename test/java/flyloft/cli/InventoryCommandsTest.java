package flyloft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.archive.MockPuppetDb;
import flyloft.archive.Sample;
import flyloft.archive.Site;
import flyloft.archive.Tarballs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InventoryCommandsTest {
  private static final Path STOCK = Tarballs.RECORDED.resolve("stock.tgz");
  private static final Path INACTIVE = Tarballs.RECORDED.resolve("inactive.json");
  private static final Instant THEN = Instant.parse("2020-01-31T12:00:00Z");

  @TempDir Path dir;
  private final Site site = new Site();
  private final MockPuppetDb puppetDb = new MockPuppetDb();
  private String moreConf = "";

  @AfterEach
  void close() {
    site.close();
    puppetDb.close();
  }

  /** The exit status, and then all that was printed. */
  private String run(String line, Object... more) {
    String conf =
        Stream.of(
                "data-dir", "database.url", "database.user", "database.password", "database.schema")
            .map(name -> name + ": \"" + site.settings.text(name) + "\"\n")
            .collect(Collectors.joining("", "flyloft {", moreConf + "}"));
    Path file = write("flyloft.conf", conf.getBytes(UTF_8));
    return TestCommands.run(
        Stream.of(line.split(" "), more, new Object[] {"--config", file})
            .flatMap(Stream::of)
            .map(String::valueOf)
            .toArray(String[]::new));
  }

  private Path write(String name, byte[] content) {
    try {
      return Files.write(dir.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void forwardToPuppetDb() {
    moreConf = "forwarding.urls: [\"" + puppetDb.url() + "\"]";
  }

  @Test
  void importAndExport() throws IOException {
    Path exported = write("out.tgz", new byte[1]);

    assertThat(run("import --inactive", INACTIVE, STOCK))
        .isEqualTo("0 Entries: 19 imported, 0 skipped as known or outdated, 0 rejected\n");
    assertThat(run("export", exported)).isEqualTo("0 Exported 19 entries to " + exported + "\n");

    assertThat(Tarballs.payloads(Files.readAllBytes(exported)))
        .isEqualTo(Tarballs.payloads(Files.readAllBytes(STOCK)));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(exported)))
        .isEqualTo("rw-------");
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("out.tgz", "flyloft.conf");
    assertThat(run("import", exported)).startsWith("0 Entries: 0 imported, 19 skipped");
    assertThat(
            site.select("SELECT action FROM audit WHERE action ~ '^(node|inventory)' ORDER BY id"))
        .containsExactly("inventory.import", "inventory.export", "inventory.import");
  }

  @Test
  void aRejectedEntryIsNamedAndFailsTheCommand() {
    Map<String, byte[]> files = Tarballs.unpack(Tarballs.recorded("stock.tgz"));
    files.put("puppetdb-bak/facts/web.test.json", "[]".getBytes(UTF_8));

    assertThat(run("import", write("bad.tgz", Tarballs.pack(files))))
        .startsWith("1 ")
        .contains(
            "Rejected puppetdb-bak/facts/web.test.json: The fact set must be a JSON object",
            "16 imported, 0 skipped as known or outdated, 1 rejected");
  }

  @Test
  void wrongFilesAndWrongUsageChangeNothing() {
    byte[] corrupt = Tarballs.recorded("stock.tgz");
    corrupt[corrupt.length - 6] ^= 1;

    assertThat(run("import", write("corrupt.tgz", corrupt)))
        .startsWith("1 Error: The archive is c");
    assertThat(run("import", write("empty.tgz", new byte[0]))).contains("1 Error", "not gzipped");
    assertThat(run("import", dir.resolve("none.tgz")))
        .contains("1 Error", "none.tgz is not a file");
    assertThat(run("import")).startsWith("2 Give either an archive or --from URL");
    assertThat(run("import --from puppetdb")).startsWith("2 For --from, give a URL");
    assertThat(run("import --from", puppetDb.url().replace("http", "https")))
        .startsWith("1 Error: Give --cert and --key");
    assertThat(run("export", dir)).contains("1 Error", "is not a plain file");
    assertThat(run("export", dir.resolve("a/b.tgz"))).contains("1 Error", "is not a directory");
    assertThat(site.count("node")).isZero();
  }

  @Test
  void anImportIsNotForwardedToWhereItCameFrom() {
    forwardToPuppetDb();
    puppetDb.answer(MockPuppetDb.asRecorded());

    assertThat(run("import --from", puppetDb.url() + "/")).startsWith("0 Entries: 19 imported");

    assertThat(site.count("forwarding_queue")).isZero();
  }

  @Test
  void anArchiveIsForwardedUnlessThatIsDeclined() {
    forwardToPuppetDb();

    assertThat(run("import --no-forward", STOCK)).contains("17 imported");
    assertThat(site.count("forwarding_queue")).isZero();

    site.inventory.delete("büro 1+1.test");
    assertThat(run("import", STOCK)).contains(" 1 imported");
    assertThat(site.select("SELECT command FROM forwarding_queue"))
        .containsExactly("replace_facts");
  }

  @Test
  void queryInEachFormat() {
    site.apply(Sample.facts("a.test", THEN), Sample.facts("b.test", THEN));
    site.apply(Sample.deactivation("b.test", THEN));
    String query = "inventory[certname, facts.os.family] {}";

    assertThat(run("query", query)).isEqualTo("0 certname  facts.os.family\na.test    Debian\n");
    assertThat(run("query --format csv", query))
        .isEqualTo("0 \"certname\",\"facts.os.family\"\n\"a.test\",\"Debian\"\n");
    assertThat(run("query --format JSON", "[\"from\", \"nodes\", [\"extract\", \"certname\"]]"))
        .isEqualTo("0 [\n  {\"certname\":\"a.test\"}\n]\n");
    assertThat(run("query --format json", "nodes { certname == 1 }"))
        .startsWith("1 Error: ")
        .contains("^");
  }

  @Test
  void statusAndDeactivate() {
    forwardToPuppetDb();
    site.apply(Sample.report("a.test", THEN));
    site.apply(Sample.facts("wrong-clock.test", Instant.parse("2999-01-01T00:00:00Z")));
    assertThat(run("node status a.test").replaceAll(" +", " "))
        .contains("0 name: a.test", "state: active", "report_at: 2020-01-31T12:00:00Z");
    assertThat(run("node deactivate a.test")).isEqualTo("0 ");
    assertThat(run("node deactivate wrong-clock.test")).isEqualTo("0 ");
    assertThat(run("node deactivate typo.test"))
        .isEqualTo("1 Error: No information is known about node typo.test\n");
    assertThat(site.inactiveNodes())
        .containsExactly("a.test deactivated", "wrong-clock.test deactivated");
    assertThat(run("node status --fields state a.test")).isEqualTo("0 deactivated\n");
    assertThat(run("node status --json a.test")).contains(site.reportHashes().get(0));
    assertThat(run("node deactivate a.test")).isEqualTo("0 ");
    assertThat(run("node status typo.test")).startsWith("1 Error: No information");
    assertThat(site.select("SELECT command FROM forwarding_queue"))
        .containsExactly("deactivate_node", "deactivate_node");
  }

  @Test
  void decommissionEndsOneNodeAndLeavesTheOther() {
    run("ca init --key-type ec");
    for (String node : new String[] {"a.test", "b.test"}) {
      run("ca generate --key-type ec --certname " + node + " --out", dir);
      site.apply(Sample.facts(node, THEN), Sample.catalog(node, THEN), Sample.report(node, THEN));
    }

    assertThat(run("node decommission --fields removed a.test")).isEqualTo("0 certificate, data\n");
    assertThat(run("ca list")).contains("b.test").doesNotContain("a.test");
    assertThat(Stream.of("node", "report", "export").map(site::count)).containsOnly(1L);
    assertThat(run("node status --fields state b.test")).isEqualTo("0 active\n");
    assertThat(run("node decommission --fields removed a.test")).isEqualTo("0 \n");
    assertThat(run("node decommission typo.test")).startsWith("1 Error: No information");
  }

  @Test
  void decommissionSaysWhatIsLeftToDoWithAnotherCa() {
    site.apply(Sample.facts("a.test", THEN));

    assertThat(run("node decommission a.test"))
        .contains("0 name:", "data", "puppetserver ca clean --certname a.test");
  }
}
