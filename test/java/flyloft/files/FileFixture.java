package flyloft.files;

import flyloft.code.CodeDir;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Environments and mounts with every kind of file, built beside a codedir. Git could not hold them.
 * No modulepath directory has two modules that share a file, and no environment uses the global
 * modules unless it is only asked for its own, so no answer depends on the machine.
 */
final class FileFixture {
  static final String NODE = "files.web.example.test";
  static final Instant OLD = Instant.parse("2024-03-01T10:00:00Z");

  static final List<String> ODD_NAMES =
      List.of(
          "with space",
          "plus+sign",
          "per%cent",
          "per%41",
          "amp&=x",
          "quest?ion",
          "hash#",
          "wow!",
          "quo'te\"s",
          "back\\slash",
          "[set]",
          "star*",
          "{a,b}",
          "-dash",
          "~tilde",
          "colon:",
          "..dots",
          "dot.",
          "tab\tbed",
          "<tag>",
          "größe",
          "日本語",
          "e\u0301",
          "😀",
          "semi;colon",
          "true",
          "123");

  /** environment.conf as people save it, by the name of the environment. */
  static final Map<String, String> ENVIRONMENT_CONFS =
      Map.ofEntries(
          Map.entry("conf_crlf", "# Modules\r\nmodulepath = b:a\r\n"),
          Map.entry("conf_quoted", "\tmodulepath=\"b:a\"  "),
          Map.entry("conf_twice", "modulepath = a\nmodulepath = b\n"),
          Map.entry("conf_sections", "[other]\nmodulepath = a\n[main]\nmodulepath = b\n"),
          Map.entry("conf_comment", "modulepath = b:a # in order\n"),
          Map.entry("conf_spaces", "modulepath = a : b\n"),
          Map.entry("conf_dots", "modulepath = ./missing/:a/../b/\nunknown = 1\n"),
          Map.entry("conf_glob", "modulepath = [b-c]*:a\n"),
          Map.entry(
              "conf_variable", "modulepath = $environmentpath/conf_variable/b:$basemodulepath"),
          Map.entry("conf_environment", "modulepath = $environmentpath/$environment/b:a\n"),
          Map.entry("conf_bom", "\uFEFFmodulepath = b\n"),
          Map.entry("conf_braces", "modulepath = ${codedir}/modules:b\n"),
          Map.entry("conf_timeout", "modulepath = b\nenvironment_timeout = soon\n"));

  /** metadata.json, by the name of the module. */
  static final Map<String, String> METADATA =
      Map.of(
          "meta_empty", "",
          "meta_bare", "{}",
          "meta_broken", "{\"name\": ",
          "meta_bom", "\uFEFF{\"name\": \"a-b\"}",
          "meta_partial", "{\"name\": \"a-b\"}",
          "meta_whole",
              """
              {"name": "a-b", "source": "", "author": "a", "version": "1.0.0", "license": "MIT",
               "dependencies": [{"name": "c-d"}]}""");

  private static final String ENVIRONMENTS = "code/environments/";
  private static final String MAIN = ENVIRONMENTS + "files/";

  private final CodeDir disk;

  private FileFixture(CodeDir disk) {
    this.disk = disk;
  }

  static void build(Path base) {
    FileFixture fixture = new FileFixture(new CodeDir(base));
    fixture.plainFiles(MAIN + "site/app/files/");
    fixture.links(MAIN + "site/app/files/");
    fixture.plugins();
    fixture.environments();
    fixture.mounts();
  }

  static String fileserverConf(Path base) {
    return """
        # Mounts of every kind
        [extra]
          path %1$s/mounts/extra
          allow *
        [slash-ed]
          path %1$s/mounts/extra/   # with a slash
        [linked]
          path %1$s/mounts/link
        [by_node]
          path %1$s/mounts/%%d/%%h/%%H/100%%%%%%x
        [absent]
          path %1$s/mounts/%%H
        [removed]
          path %1$s/mounts/missing
        [modules]
          allow *.example.test
        """
        .formatted(base);
  }

  /** Prints its arguments, and fails for the code id {@code gone}. */
  static String codeContentCommand() {
    return """
        #!/bin/sh
        [ "$2" != gone ] || exit 3
        printf '%s\\n' "$@"
        """;
  }

  private void plainFiles(String root) {
    write(root + "a.txt", "alpha\n");
    write(root + "empty", "");
    write(root + "long", "0123456789abcdef\n".repeat(5000));
    disk.chmod(root + "long", 02751);
    for (String name :
        List.of(
            "one.rb",
            "two.bak",
            ".hidden",
            ".git/HEAD",
            "sub/three.rb",
            "sub/CVS/x",
            "sub/deep/er/four")) {
      write(root + "tree/" + name, name);
    }
    directory(root + "tree/hollow");
    disk.chmod(root + "tree/sub", 0750);
    ODD_NAMES.forEach(name -> write(root + "odd/" + name, name));
    write(root + "größe dir/in side", "inside");
    write(MAIN + "site/app/manifests/init.pp", "# decoy\n");
    write("decoy/secret", "decoy");
  }

  private void links(String root) {
    directory(root + "links");
    disk.link(root + "links/file", "../a.txt");
    disk.link(root + "links/dir", "../tree/sub");
    disk.link(root + "links/chain", "file");
    disk.link(root + "links/outside", disk.path("decoy/secret").toString());
    disk.link(root + "links/outdir", "../../../../../../../decoy");
    disk.link(root + "links/größe", "../odd/größe");
    directory(root + "broken");
    disk.link(root + "broken/dangling", "nowhere");
    disk.link(root + "broken/self", "self");
    disk.link(root + "broken/masked", "/dev/null");
    directory(root + "loop");
    disk.link(root + "loop/again", ".");
  }

  private void plugins() {
    disk.write(MAIN + "environment.conf", "modulepath = site:missing:modules\n");
    for (String module : List.of("site/app", "modules/other", "modules/app", "modules/Bad-name")) {
      for (String file :
          List.of(
              "lib/facter/shared.rb",
              "lib/.svn/x",
              "facts.d/shared.sh",
              "locales/ja/app.po",
              "scripts/run.sh",
              "tasks/init.json",
              "files/own")) {
        write(MAIN + module + "/" + file, module);
      }
      write(MAIN + module + "/lib/puppet/" + module.replace('/', '_') + ".rb", module);
    }
    disk.chmod(MAIN + "site/app/facts.d/shared.sh", 0755);
    disk.link(MAIN + "modules/other/lib/linked.rb", "facter/shared.rb");
    directory(MAIN + "modules/bare");
    write(MAIN + "modules/a_file", "no module");
    write("decoy/module/files/own", "linked module");
    disk.link(MAIN + "modules/linked", disk.path("decoy/module").toString());
    METADATA.forEach(
        (module, json) -> {
          write(MAIN + "site/" + module + "/metadata.json", json);
          write(MAIN + "site/" + module + "/files/own", module);
          write(MAIN + "modules/" + module + "/files/own", "hidden");
        });
  }

  private void environments() {
    disk.write(ENVIRONMENTS + "no_plugins/environment.conf", "modulepath = missing:modules");
    directory(ENVIRONMENTS + "no_plugins/modules/bare");
    disk.write(ENVIRONMENTS + "no_modules/environment.conf", "modulepath = missing");
    disk.link(ENVIRONMENTS + "aliased", "files");
    write(ENVIRONMENTS + "no_conf/modules/app/files/own", "default");
    IntStream.range(0, 3)
        .forEach(i -> write(ENVIRONMENTS + "no_conf/modules/app/files/few/" + i, ""));
    ENVIRONMENT_CONFS.forEach(
        (name, conf) -> {
          disk.write(ENVIRONMENTS + name + "/environment.conf", conf);
          write(ENVIRONMENTS + name + "/a/app/files/own", "a");
          write(ENVIRONMENTS + name + "/b/app/files/own", "b");
        });
  }

  private void mounts() {
    write("mounts/extra/a.txt", "extra");
    write("mounts/extra/sub/größe", "size");
    disk.link("mounts/extra/link", "a.txt");
    disk.link("mounts/extra/dangling", "nowhere");
    disk.link("mounts/link", "extra/sub");
    write("mounts/web.example.test/files/" + NODE + "/100%%x/own", "for one node");
  }

  /** With fixed modes and times, whatever the umask and the clock. */
  private void write(String name, String content) {
    directory(name.substring(0, name.lastIndexOf('/')));
    try {
      Files.setLastModifiedTime(disk.write(name, content), FileTime.from(OLD));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    disk.chmod(name, 0644);
  }

  private void directory(String name) {
    if (!Files.exists(disk.path(name))) {
      directory(name.substring(0, Math.max(0, name.lastIndexOf('/'))));
      disk.directory(name);
      disk.chmod(name, 0755);
    }
  }
}
