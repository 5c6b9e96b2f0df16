package flyloft.files;

import static flyloft.code.CodeDir.PRODUCTION;
import static flyloft.files.FileServer.PASSED_ON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.code.CodeDir;
import flyloft.puppet.PuppetSettings;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a recording cannot show: edits, order and size. */
class FileRoutesTest {
  private static final String FILES = PRODUCTION + "modules/app/files/";

  private CodeDir disk;
  private FileServer server;

  @BeforeEach
  void start(@TempDir Path base) {
    disk = new CodeDir(base);
    disk.write(FILES + "a", "one");
    server = new FileServer(disk.settings(CodeDir.PUPPET_7), disk.path("content.sh"));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void checksumsFollowEditsThatKeepSizeAndMtime() throws IOException {
    FileTime mtime = Files.getLastModifiedTime(disk.path(FILES + "a"));
    Map<String, String> md5 =
        Map.of(
            "one", "f97c5d29941bfb1b2fdab0874906ab82", "two", "b8a9f715dbb64fd5c56e7783c6820a61");

    for (int edit = 0; edit < 40; edit++) {
      String content = edit % 2 == 0 ? "two" : "one";
      Files.setLastModifiedTime(disk.write(FILES + "a", content), mtime);

      assertThat(get("file_metadata", "modules/app/a", "checksum_type=md5").text())
          .contains(md5.get(content));
      assertThat(get("file_metadatas", "modules/app", "recurse=true&checksum_type=md5").text())
          .contains(md5.get(content));
    }
  }

  @Test
  void aKeptListingFollowsModesAndNewModules() {
    disk.write(PRODUCTION + "modules/app/facts.d/a.sh", "");
    assertThat(names(pluginfacts())).containsExactly(".", "a.sh");

    disk.chmod(PRODUCTION + "modules/app/facts.d/a.sh", 0750);
    assertThat(pluginfacts().at("/1/mode").asInt()).isEqualTo(0750);

    disk.write("code/modules/global/facts.d/b.sh", "");
    assertThat(names(pluginfacts())).containsExactly(".", "a.sh", "b.sh");
  }

  @Test
  void aListingOfUnwatchedFilesIsNotKept() {
    disk.write(FILES + ".git/HEAD", "");
    assertThat(names(get("file_metadatas", "modules/app", "recurse=true").json())).hasSize(4);

    disk.write(FILES + ".git/index", "");

    assertThat(names(get("file_metadatas", "modules/app", "recurse=true").json()))
        .contains(".git/index");
  }

  @Test
  void listsBreadthFirst() {
    List.of("x/1/deep", "y/1/deep", "z").forEach(name -> disk.write(FILES + name, ""));

    List<String> names = names(get("file_metadatas", "modules/app", "recurse=true").json());

    assertThat(names).hasSize(9).startsWith(".");
    assertThat(names.stream().map(name -> name.split("/").length).toList()).isSorted();
  }

  @Test
  void compressesOnlyForThoseWhoAsk() {
    Call call =
        FileCalls.call("file_metadatas", "modules/app", "recurse=true&environment=production");

    Reply gzipped = server.send(call);
    Reply plain = server.send(call.withHeader("Accept-Encoding", null));

    assertThat(gzipped.header("Content-Encoding")).isEqualTo("gzip");
    assertThat(plain.wireBody()).isEqualTo(gzipped.body());
  }

  @Test
  void streamsAFileThatNoArrayCouldHold() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(disk.path(FILES + "a").toFile(), "rw")) {
      file.setLength(5L << 30);
    }

    try (InputStream body =
        server
            .open(FileCalls.call("file_content", "modules/app/a", "environment=production"))
            .body()) {
      assertThat(body.readNBytes(3)).asString().isEqualTo("one");
      body.skipNBytes((5L << 30) - 5);
      assertThat(body.readAllBytes()).hasSize(2);
    }
  }

  @Test
  void neverOpensAFifo() {
    Outcome.run("mkfifo", disk.path(FILES + "pipe").toString()).orThrow();
    disk.link(FILES + "to-pipe", "pipe");

    assertThat(get("file_metadata", "modules/app/pipe", "").text()).contains("\"fifo\"", "{none}");
    assertThat(get("file_metadata", "modules/app/to-pipe", "").status()).isEqualTo(PASSED_ON);
    assertThat(get("file_content", "modules/app/pipe", "").status()).isEqualTo(PASSED_ON);
  }

  @Test
  void passesOnAnEndlessListingAndANameThatIsNotText() {
    disk.link(FILES + "loop/again", ".");
    Outcome.run(
            "sh",
            "-c",
            "cd \"$0\" && touch \"$(printf 'caf\\351')\"",
            disk.directory(FILES + "latin1").toString())
        .orThrow();

    assertThat(get("file_metadatas", "modules/app/loop", "recurse=true&links=follow").status())
        .isEqualTo(PASSED_ON);
    assertThat(get("file_metadatas", "modules/app/latin1", "recurse=true").status())
        .isEqualTo(PASSED_ON);
  }

  @Test
  void mountsFollowFileserverConfAndOutliveABrokenOne() {
    disk.write("first/a", "first");
    disk.write("other/a", "other");
    assertThat(get("file_content", "extra/a", "").status()).isEqualTo(PASSED_ON);

    disk.write("fileserver.conf", "[extra]\npath " + disk.path("first"));
    assertThat(get("file_content", "extra/a", "").text()).isEqualTo("first");

    disk.write("fileserver.conf", "[extra]\npath " + disk.path("other"));
    assertThat(get("file_content", "extra/a", "").text()).isEqualTo("other");

    disk.write("fileserver.conf", "[extra]\npath = " + disk.path("first"));
    assertThat(get("file_content", "extra/a", "").text()).isEqualTo("other");

    disk.write("fileserver.conf", "[pluginfacts]\npath " + disk.path("first"));
    assertThat(get("file_content", "extra/a", "").status()).isEqualTo(PASSED_ON);
    assertThat(get("file_content", "pluginfacts/a", "").text()).isEqualTo("first");
  }

  @Test
  void leavesACustomTerminusAlone() {
    PuppetSettings stock = disk.settings(CodeDir.PUPPET_7);
    PuppetSettings custom =
        new PuppetSettings(
            stock.values(),
            stock.pathSettings(),
            Map.of("file_content", "vault", "file_metadata", "file_server"),
            Map.of(),
            stock.runtime());
    server.close();
    server = new FileServer(custom, disk.path("content.sh"));

    assertThat(get("file_content", "modules/app/a", "").status()).isEqualTo(PASSED_ON);
    assertThat(get("file_metadata", "modules/app/a", "").status()).isEqualTo(200);
  }

  @Test
  void staticContentSurvivesMuchOutputOnBothStreams() {
    disk.write(
        "content.sh",
        "#!/bin/sh\nhead -c 200000 /dev/zero | tr '\\0' ' ' >&2\nhead -c 3000000 /dev/zero\n");
    disk.chmod("content.sh", 0755);

    assertThat(get("static_file_content", "modules/app/files/a", "code_id=1").body())
        .hasSize(3_000_000);
  }

  private JsonNode pluginfacts() {
    return get("file_metadatas", "pluginfacts", "recurse=true&source_permissions=use").json();
  }

  private static List<String> names(JsonNode listing) {
    return listing.findValuesAsText("relative_path");
  }

  private Reply get(String route, String key, String options) {
    return server.send(FileCalls.call(route, key, options + "&environment=production"));
  }
}
