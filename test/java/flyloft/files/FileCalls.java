package flyloft.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.sandbox.Call;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** The requests on which Flyloft and the stock server must agree, over {@link FileFixture}. */
final class FileCalls {
  private static final String APP = "modules/app/";
  private static final String RECURSE = "recurse=true";
  private static final String PLUGINSYNC =
      "recurse=true&max_files=-1&ignore=.svn&ignore=CVS&ignore=.git&ignore=.hg&links=follow"
          + "&checksum_type=sha256&source_permissions=";

  private final List<Call> ordinary = new ArrayList<>();
  private final List<Call> unusual = new ArrayList<>();
  private List<Call> adding = ordinary;

  FileCalls() {
    files();
    listings();
    mounts();
    environments();
    staticContent();
    adding = unusual;
    faults();
    traversals();
  }

  /** Flyloft must answer these itself. */
  List<Call> ordinary() {
    return ordinary;
  }

  /** These it may pass on. */
  List<Call> unusual() {
    return unusual;
  }

  private void files() {
    for (String type :
        "md5 md5lite sha1 sha1lite sha224 sha256 sha256lite sha384 sha512 mtime ctime none"
            .split(" ")) {
      for (String file : List.of("long", "empty", "links/file", "links/dir")) {
        add("file_metadata", APP + file, "checksum_type=" + type);
      }
      add("file_metadatas", APP + "broken", RECURSE + "&checksum_type=" + type);
    }
    for (String file :
        List.of(
            "a.txt",
            "long",
            "empty",
            "missing",
            "a.txt/",
            "a.txt/x",
            "broken/dangling",
            "broken/self",
            "tree/.git/HEAD")) {
      everyRoute(APP + file);
    }
    for (String link :
        List.of("file", "chain", "outside", "outdir/secret", "dir/three.rb", "größe")) {
      everyRoute(APP + "links/" + link);
      add("file_metadata", APP + "links/" + link, "links=follow&source_permissions=use");
    }
    for (String directory :
        List.of("", "tree", "tree/", "links/dir", "links/dir/", "links/outdir")) {
      add("file_metadata", APP + directory, "links=manage&source_permissions=use");
      add("file_metadata", APP + directory, "links=follow&source_permissions=ignore");
    }
    add("file_metadata", "modules/app", "");
    add("file_metadata", APP + "broken/masked", "");
    add("file_metadata", APP + "long", "source_permissions=use_when_creating&recurse=true");
    for (String name : FileFixture.ODD_NAMES) {
      add("file_metadata", APP + "odd/" + name, "checksum_type=md5");
      add("file_content", APP + "odd/" + name, "");
    }
    everyRoute(APP + "odd/fehlt größe");
    for (String raw : List.of("odd/plus+sign", "/a.txt", "a.txt;x=1", "tree%2Fone.rb")) {
      adding.add(Call.get("/puppet/v3/file_metadata/" + APP + raw + "?environment=files"));
    }
    adding.add(call("file_metadata", APP + "a.txt", "").accepting("*/*"));
    adding.add(call("file_content", APP + "a.txt", "").accepting("*/*"));
    adding.add(call("file_content", APP + "long", "").withHeader("Range", "bytes=0-9"));
  }

  private void listings() {
    for (String root :
        List.of(
            "tree",
            "tree/",
            "links",
            "links/dir",
            "links/dir/",
            "links/outdir",
            "a.txt",
            "odd",
            "größe dir",
            "tree/hollow")) {
      for (String links : List.of("manage", "follow")) {
        add(
            "file_metadatas",
            APP + root,
            RECURSE + "&checksum_type=md5&source_permissions=use&links=" + links);
      }
    }
    for (String options :
        List.of(
            "recurse=false",
            "recurselimit=2",
            "recurse=true&max_files=0",
            "recurse=true&max_files=13")) {
      add("file_metadatas", APP + "tree", "checksum_type=none&" + options);
    }
    for (int limit : new int[] {0, 1, 2, 3, 99}) {
      add("file_metadatas", APP + "tree", "checksum_type=none&recurse=true&recurselimit=" + limit);
    }
    add("file_metadatas", APP + "loop", RECURSE);
    add("file_metadatas", APP + "loop", "recurse=true&links=follow&recurselimit=3");
    for (String pattern :
        List.of(
            "",
            "*",
            ".*",
            "*.rb",
            "sub",
            "sub/*",
            "**/*.rb",
            "?ub",
            "*.{rb,bak}",
            "[a-o]*",
            "[!t]*",
            "[^s]u?",
            "\\.git",
            "[.]git",
            "*e*r*",
            "cvs",
            "tree")) {
      add(
          "file_metadatas",
          APP + "tree",
          "checksum_type=none&recurse=true&ignore=" + escape(pattern));
    }
    for (String pattern :
        List.of(
            "[set]",
            "\\[set\\]",
            "[z-a]*",
            "[a-]*",
            "*\\*",
            "{a,b}",
            "?",
            "???",
            "gr??e",
            "true",
            "123",
            "* *",
            "back\\\\*")) {
      add(
          "file_metadatas",
          APP + "odd",
          "checksum_type=none&recurse=true&ignore=" + escape(pattern));
    }
  }

  private void mounts() {
    for (String mount : List.of("plugins", "pluginfacts", "locales")) {
      for (String environment : List.of("files", "aliased", "no_plugins", "no_modules")) {
        add("file_metadatas", mount, PLUGINSYNC + "ignore&environment=" + environment);
        add("file_metadatas", mount, "recurse=false&links=manage&environment=" + environment);
      }
      add("file_metadatas", mount + "/any/path", PLUGINSYNC + "use");
      add("file_metadatas", mount + "/", RECURSE);
      add("file_metadata", mount, "");
      add("file_metadata", mount, "environment=no_plugins");
      add("file_content", mount + "/missing", "");
    }
    for (String key :
        """
        plugins/facter/shared.rb plugins/puppet/modules_other.rb plugins/puppet/modules_app.rb
        plugins/linked.rb pluginfacts/shared.sh locales/ja/app.po scripts/app/run.sh
        scripts/app/missing scripts/bare/run.sh tasks/other/init.json tasks/missing/init.json
        modules/app/own modules/linked/own modules/Bad-name/own modules/a_file modules/bare
        extra/a.txt extra/link extra/missing extra/sub/größe extra/a.txt/ slash-ed/a.txt linked/größe
        by_node/own absent/own"""
            .split("\\s")) {
      everyRoute(key);
    }
    for (String root :
        List.of(
            "scripts/app",
            "tasks/app/",
            "extra",
            "extra/",
            "extra/sub/",
            "extra/dangling",
            "slash-ed",
            "linked",
            "by_node")) {
      add("file_metadata", root, "");
      add("file_metadatas", root, RECURSE + "&checksum_type=md5");
    }
    add("file_metadatas", "linked", RECURSE + "&links=follow");
  }

  private void environments() {
    for (String route : List.of("file_metadata", "file_metadatas", "file_content")) {
      add(route, APP + "own", "environment=missing");
      add(route, "extra/a.txt", "environment=missing");
      add(route, APP + "own", "environment=no_conf");
    }
    for (String name : new TreeSet<>(FileFixture.ENVIRONMENT_CONFS.keySet())) {
      boolean refused = List.of("conf_bom", "conf_braces", "conf_timeout").contains(name);
      (refused ? unusual : ordinary).add(call("file_metadata", APP + "own", "environment=" + name));
    }
    for (String module : new TreeSet<>(FileFixture.METADATA.keySet())) {
      add("file_content", "modules/" + module + "/own", "");
    }
  }

  private void staticContent() {
    for (String path :
        List.of(
            "files/a.txt",
            "lib/x/y.rb",
            "tasks/t",
            "scripts/s",
            "files/größe",
            "files/with space",
            "files/plus+sign",
            "files/quo'te\"s",
            "files/dir/")) {
      add("static_file_content", "site/app/" + path, "code_id=urn:code-1_a");
    }
  }

  private void faults() {
    for (String key :
        List.of(
            "",
            "modules",
            "modules/",
            "tasks",
            "unknown/a.txt",
            "removed/a",
            "bad mount/a",
            "absent",
            "file:/a")) {
      everyRoute(key);
    }
    for (String options :
        """
        checksum_type=crc checksum_type= links=ignore links=x links=manage&links=follow
        source_permissions=x recurse=remote recurse=1 recurse=true&recurselimit=infinite
        recurse=true&recurselimit=-1 recurse=true&recurselimit=01 recurse=true&max_files=2
        recurse=true&max_files=x recurse=true&ignore=1.10 recurse=true&ignore=%zz other=1 node=x
        environment=a-b environment= environment=12 environment=files&environment=files"""
            .split("\\s")) {
      add("file_metadatas", APP + "tree/sub/deep", options);
    }
    for (String pattern : List.of("[", "[]", "[!]*", "*[ß本]*", "dot.\\", "*e", "*?")) {
      add(
          "file_metadatas",
          APP + "odd",
          "checksum_type=none&recurse=true&ignore=" + escape(pattern));
    }
    add("file_metadatas", APP + "few", "recurse=true&max_files=2&environment=no_conf");
    add("file_metadata", APP + "broken/masked", "links=follow");
    add("file_metadata", "extra/dangling", "links=follow");
    add("file_metadatas", "extra", RECURSE + "&links=follow");
    add("file_content", "extra/dangling", "");
    add("file_content", APP + "a.txt", "links=follow");
    add("file_content", APP + "a.txt", "versioned_project=x");
    for (String route : List.of("file_metadata", "file_content")) {
      adding.add(Call.get("/puppet/v3/" + route + "/" + APP + "a.txt"));
      adding.add(call(route, APP + "a.txt", "").withHeader("Accept", null));
      for (String type : List.of("text/pson", "text/html", "application/json;q=0.5")) {
        adding.add(call(route, APP + "a.txt", "").accepting(type));
      }
    }
    for (String path :
        List.of(
            "",
            "site/app/manifests/init.pp",
            "site/app/files/",
            "app/files/a.txt",
            "site/a b/files/x",
            "site/app/files/per%41")) {
      add("static_file_content", path, "code_id=1");
    }
    for (String options :
        List.of("", "code_id=", "code_id=a.b", "code_id=1&environment=a-b", "code_id=gone")) {
      add("static_file_content", "site/app/files/a.txt", options);
    }
  }

  /** Each aims at a decoy of the fixture. */
  private void traversals() {
    for (String path :
        """
        modules/app/../manifests/init.pp modules/app/%2e%2e/manifests/init.pp
        modules/app/..%2fmanifests/init.pp modules/app/%252e%252e/manifests/init.pp
        modules/app/..%5cmanifests%5cinit.pp modules/app/..;x/manifests/init.pp
        modules/app/./a.txt modules/app/a.txt%00.rb modules/app/%c0%ae%c0%ae/manifests/init.pp
        modules/app/links/outdir/../decoy/secret modules/../site/app/manifests/init.pp
        plugins/../manifests/init.pp extra/../../decoy/secret extra/%2E%2E/%2E%2E/decoy/secret
        extra/.%2e/..%0a/decoy/secret /modules/app/a.txt"""
            .split("\\s")) {
      for (String route : List.of("file_metadata/", "file_content/")) {
        adding.add(Call.get("/puppet/v3/" + route + path + "?environment=files").accepting("*/*"));
      }
    }
    add("static_file_content", "site/app/files/../manifests/init.pp", "code_id=1");
  }

  private void everyRoute(String key) {
    List.of("file_metadata", "file_metadatas", "file_content")
        .forEach(route -> add(route, key, ""));
  }

  private void add(String route, String key, String options) {
    adding.add(call(route, key, options));
  }

  /** As an agent would send it, to the environment {@code files} unless the options name one. */
  static Call call(String route, String key, String options) {
    String query =
        options.contains("environment=")
            ? options
            : (options + "&environment=files").replaceFirst("^&", "");
    return Call.get("/puppet/v3/" + route + "/" + escape(key).replace("%2F", "/") + "?" + query)
        .accepting(route.endsWith("content") ? FileRoutes.BINARY : "application/json, text/pson")
        .withHeader("Accept-Encoding", "gzip;q=1.0,deflate;q=0.6,identity;q=0.3");
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
