package flyloft.files;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.code.CodeDir;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Whatever a client sends, with no host in front to refuse any of it. */
class ClientInputTest {
  private static CodeDir disk;
  private static FileServer server;

  @BeforeContainer
  static void start() throws IOException {
    disk = new CodeDir(Files.createTempDirectory("flyloft-files-"));
    for (String directory : List.of("", "mount/", "code/environments/files/modules/app/")) {
      disk.write(directory + "secret", "decoy");
    }
    for (String directory :
        List.of(
            "mount/extra/",
            "code/environments/files/modules/app/files/",
            "code/environments/files/modules/app/lib/")) {
      disk.write(directory + "sub/a", "served");
    }
    disk.write("fileserver.conf", "[extra]\npath " + disk.path("mount/extra"));
    server = new FileServer(disk.settings(CodeDir.PUPPET_7), disk.path("none"));
  }

  @AfterContainer
  static void stop() {
    server.close();
    disk.delete("");
  }

  @Property(seed = "1", tries = 3000)
  void noPathLeavesItsMount(@ForAll("mounts") String mount, @ForAll("paths") List<String> path) {
    String key = mount + String.join("", path);
    Reply content = server.send(FileCalls.call("file_content", key, ""));
    Reply listing = server.send(FileCalls.call("file_metadatas", key, "recurse=true"));

    assertThat(List.of(content.status(), listing.status()))
        .isSubsetOf(200, 404, FileServer.PASSED_ON);
    assertThat(content.text()).isNotEqualTo("decoy");
    assertThat(listing.status() == 200 ? listing.text() : "").doesNotContain("secret");
  }

  @Property(seed = "1", tries = 3000)
  void anyQueryIsAnsweredOrPassedOn(@ForAll("queries") List<String> query) {
    Reply reply =
        server.send(
            Call.get(
                "/puppet/v3/file_metadatas/modules/app?environment=files&recurse=true&"
                    + String.join("", query)));

    assertThat(reply.status()).isIn(200, FileServer.PASSED_ON);
  }

  @Provide
  Arbitrary<String> mounts() {
    return Arbitraries.of("modules/app/", "modules/", "plugins/", "extra/", "");
  }

  @Provide
  Arbitrary<List<String>> paths() {
    return Arbitraries.of(
            "../",
            "../",
            "..",
            ".",
            "/",
            "sub/",
            "a",
            "secret",
            "\\",
            "\0",
            "\n",
            "%2e",
            "é",
            "!",
            "~",
            "x".repeat(300))
        .list()
        .ofMaxSize(6);
  }

  @Provide
  Arbitrary<List<String>> queries() {
    return Arbitraries.of(
            "&ignore=",
            "&ignore=",
            "&recurselimit=",
            "&max_files=",
            "&links=",
            "&checksum_type=",
            "follow",
            "md5",
            "0",
            "1",
            "-",
            "99999999999",
            "*",
            "?",
            "[",
            "]",
            "!",
            "%5C",
            "%",
            "%ff",
            "%00",
            "a",
            ".",
            "=",
            "&")
        .list()
        .ofMaxSize(7);
  }
}
