package flyloft.hiera.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.hiera.Bodies;
import flyloft.hiera.Item;
import flyloft.hiera.Level;
import flyloft.hiera.Snapshot;
import flyloft.hiera.TestHiera;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransferTest {
  @AutoClose private final TestHiera hiera = new TestHiera("");
  @TempDir private Path dir;

  private void write(String path, String text) {
    TestHiera.write(dir.resolve(path), text);
  }

  private static List<String> everything(Snapshot snapshot) {
    List<Item> items = new ArrayList<>(snapshot.levels());
    snapshot.entries().forEach(entry -> items.add(entry.key()));
    snapshot.entries().forEach(entry -> items.addAll(entry.data().values()));
    return items.stream().map(item -> item.address() + " " + Bodies.json(item)).sorted().toList();
  }

  @Test
  void pathsGlobsAndJsonBecomeLevels() {
    write(
        "hiera.yaml",
        """
        version: 5
        defaults: {datadir: data, data_hash: yaml_data}
        hierarchy:
          - {name: Flyloft, lookup_key: flyloft_lookup}
          - {name: Nodes, glob: "nodes/%{trusted.certname}/*.yaml"}
          - {name: Machines, data_hash: json_data, datadir: "made/%{facts.dc}", path: common.json}
          - {name: Rest, paths: ["os/%{facts.os.family}.yaml", ./common.yaml, absent.yaml]}
        """);
    write("data/nodes/a/z.yaml", "k: 1");
    write("data/nodes/b/y.yaml", "k: 2");
    write(
        "made/x/common.json",
        "\uFEFF{\"k\": {\"b\": 1e2, \"a\": 12345678901234567890}} // made\r\n");
    write("data/os/Debian.yaml", "");
    write(
        "data/common.yaml",
        "\uFEFF---\r\nbase: &b {mode: 0755}\r\n:k:\r\n  <<: *b\r\n  up: yes\r\n");
    write("data/comon.yaml", "k: 3");

    assertThat(hiera.cli("hiera", "import", dir.toString(), "--replace"))
        .startsWith("0 ")
        .contains("no level leads to " + dir.resolve("data/comon.yaml"), "5 values in 6 levels");

    assertThat(hiera.snapshot().levels())
        .map(Level::template)
        .containsExactly(
            "nodes/%{trusted.certname}/y",
            "nodes/%{trusted.certname}/z",
            "made/%{facts.dc}/common.json",
            "os/%{facts.os.family}",
            "common",
            "absent");
    assertThat(hiera.stored("nodes/b/y", "k")).isEqualTo("2");
    assertThat(hiera.stored("made/x/common.json", "k"))
        .isEqualTo("{'b':100.0,'a':12345678901234567890}");
    assertThat(hiera.stored("common", "k")).isEqualTo("{'mode':493,'up':true}");
    assertThat(hiera.cli("hiera", "import", dir.toString(), "--replace"))
        .contains("Changes made: 0");
  }

  @Test
  void whatCannotBeKeptIsRefusedByName() {
    write(
        "hiera.yaml",
        """
        version: 5
        hierarchy:
          - {name: Vault, lookup_key: hiera_vault}
          - {name: Services, mapped_paths: [services, s, "s/%{s}.yaml"]}
          - {name: Secrets, lookup_key: eyaml_lookup_key, path: secrets.yaml}
          - {name: Files, paths: [dated.yaml, broken.yaml, common.yaml]}
        """);
    write("data/secrets.yaml", "pw: ENC[PKCS7,AAAA]\nplain: 1");
    write("data/dated.yaml", "a: 1\nsince: 2024-01-31");
    write("data/broken.yaml", "a: [canary\n");
    write("data/common.yaml", "pw: fallback\nsym: :canary\nflags: {on: 1}\nloop: &l [*l]\ngood: 1");
    String[] causes = {
      "'Vault'",
      "hiera_vault",
      "mapped_paths",
      "key 'pw'",
      "dated.yaml, line 2",
      "broken.yaml, line",
      "key 'sym'",
      "key 'flags'",
      "key 'loop'"
    };

    assertThat(hiera.cli("hiera", "import", dir.toString()))
        .startsWith("1 ")
        .contains(causes)
        .doesNotContain("canary");
    assertThat(hiera.snapshot().entries()).isEmpty();
    assertThat(hiera.cli("hiera", "import", dir.toString(), "--partial"))
        .startsWith("0 ")
        .contains(causes);
    assertThat(hiera.snapshot().entries())
        .map(it -> it.key().name())
        .containsExactlyInAnyOrder("plain", "good");
  }

  @Test
  void aSlipInTheConfigurationRemovesNothing() {
    hiera.set("role/web", "kept", "1").ok();
    write("data/common.yaml", "a: 1");
    Map.of(
            "hierachy: [{name: R, path: 'role/%{facts.role}.yaml'}]", "unknown field 'hierachy'",
            "hierarchy: [{name: C, path: common.yaml, data_dir: d}]", "unknown field 'data_dir'",
            "defaults: {data_hash: yaml_data, dataDir: d}", "unknown field 'dataDir'",
            "hierarchy: [{name: F, lookup_key: flyloft_lookup}]", "hold no data")
        .forEach(
            (config, cause) -> {
              write("hiera.yaml", "version: 5\n" + config);
              assertThat(hiera.cli("hiera", "import", dir.toString(), "--replace"))
                  .startsWith("1 ")
                  .contains(cause);
            });
    assertThat(hiera.stored("role/web", "kept")).isEqualTo("1");
  }

  @Test
  void whatBecomesSensitiveIsImportedEncrypted() {
    write("hiera.yaml", "version: 5");
    write(
        "data/common.yaml",
        "lookup_options: {'^.*::pw$': {convert_to: Sensitive}}\na::pw: canary\nb: 1");

    assertThat(hiera.cli("hiera", "import", dir.toString())).startsWith("0 ");

    assertThat(hiera.api.column("SELECT body FROM hiera_revision").toString())
        .doesNotContain("canary");
    assertThat(hiera.stored("common", "a::pw")).isEqualTo("'canary'");
    assertThat(hiera.snapshot().key("b").sensitive()).isFalse();
  }

  @Test
  void anExportImportsToTheSame() throws IOException {
    assertThat(hiera.cli("hiera", "import", "example/hiera.yaml")).startsWith("0 ");
    hiera
        .set("role/", "odd", "{'<<': ['yes', '0755', 1e20, null, ''], '__ptype': 'a\\n b\\n'}")
        .ok();
    hiera.declare("odd", "{'merge': 'deep', 'deprecated': 'no', 'description': '1:30'}").ok();
    hiera.admin.send("PUT /hiera/keys/odd/model/schema", "{'schema': {'type': 'object'}}").ok();
    hiera
        .admin
        .send("PUT /hiera/secret", "{'level': 'common', 'key': 'pw', 'value': 'canary'}")
        .ok();
    String all = dir.resolve("all").toString();

    assertThat(hiera.cli("hiera", "export", all)).startsWith("1 ").contains("--secrets", "pw");
    assertThat(hiera.cli("hiera", "export", dir + "/some", "--secrets", "omit")).startsWith("0 ");
    assertThat(hiera.cli("hiera", "export", all, "--secrets", "include")).startsWith("0 ");
    assertThat(hiera.cli("hiera", "export", all, "--secrets", "include")).contains("not empty");

    assertThat(dir.resolve("some/data/common.yaml")).content().doesNotContain("canary");
    assertThat(dir.resolve("all/data/flyloft-lookup-options.yaml"))
        .content()
        .contains("convert_to: Sensitive", "merge: deep");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(all))))
        .isEqualTo("rwx------");
    assertThat(hiera.cli("hiera", "import", dir + "/some", "--replace"))
        .contains("Changes made: 0");
    try (TestHiera other = new TestHiera("")) {
      assertThat(other.cli("hiera", "import", all, "--replace")).startsWith("0 ");
      assertThat(everything(other.snapshot())).isEqualTo(everything(hiera.snapshot()));
    }
  }
}
