package flyloft.impact;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;

/** Each change is analysed, then really made, and the analysis is held against compiling all. */
@TestInstance(Lifecycle.PER_CLASS)
class ImpactIT {
  private static final String SITE =
      """
      include(regsubst($facts['part'], '\\d', ''))
      if $environment =~ /_fix\\d+$/ or $server_facts['environment'] != $::environment {
        notify { 'on a branch': }
      }
      """;
  private static final String WEB =
      """
      class web {
        notify { 'web': message => '%s' }
        file { '/web.conf': content => epp('web/conf.epp') }
        file { '/logo': source => 'puppet:///modules/web/logo' }
        notify { 'where': message => find_file('web/pinned') }
      }
      """;
  private static final String DB =
      """
      class db (Integer $port = 1) {
        notify { 'db': message => "%1$s ${db::size()} ${port}" }
        @@notify { "%1$s ${facts['fleet']}": tag => "fleet${facts['fleet']}" }
      }
      """;
  private static final String MAIL =
      """
      class mail {
        if defined('mail::extra') { include mail::extra }
        notify { 'relay': message => lookup("impact${facts['fleet']}::relay", default_value => 'none') }
      }
      """;
  private static final String CONF = "name <%%= $facts['part'] %%>\nworkers %d\n";

  private final Sandbox sandbox = Sandboxes.flyloft();
  private final Fleet fleet = new Fleet(sandbox, "db", "mail", "watch", "web1", "web2");
  private final String key = "impact" + fleet.id + "::relay";
  private Map<String, String> catalogs;

  @BeforeAll
  void deploy() {
    fleet.deploy(
        Map.ofEntries(
            entry("environment.conf", "modulepath = modules\n"),
            entry("manifests/site.pp", SITE),
            entry(
                "hiera.yaml",
                "version: 5\nhierarchy:\n- {name: f, lookup_key: flyloft_lookup}\n"
                    + "- {name: c, path: common.yaml, data_hash: yaml_data}\n"),
            entry("data/common.yaml", "db::port: 2\n"),
            entry("modules/web/manifests/init.pp", WEB.formatted("one")),
            entry("modules/web/templates/conf.epp", CONF.formatted(1)),
            entry("modules/web/files/logo", "old"),
            entry("modules/web/files/pinned", "same"),
            entry("modules/db/manifests/init.pp", DB.formatted("db")),
            entry("modules/db/functions/size.pp", "function db::size() { 1 }"),
            entry("modules/mail/manifests/init.pp", MAIL),
            entry(
                "modules/watch/manifests/init.pp",
                "class watch { Notify <<| tag == \"fleet${facts['fleet']}\" |>> }"),
            entry("site/watch/manifests/init.pp", "class watch { notify { 'from site': } }")));
    catalogs = fleet.compileAll();
  }

  @AfterAll
  void tidy() {
    catalogs.keySet().forEach(role -> fleet.api("DELETE", "/nodes/" + fleet.certname(role), null));
  }

  private static List<String> roles(JsonNode report, Predicate<JsonNode> test) {
    return report
        .path("nodes")
        .valueStream()
        .filter(test)
        .map(it -> Fleet.role(it.get("name")))
        .toList();
  }

  private static List<String> with(JsonNode report, String outcome) {
    return roles(report, node -> node.path("outcome").asText().equals(outcome));
  }

  private static List<JsonNode> groups(JsonNode report, String topic) {
    return report
        .path("groups")
        .valueStream()
        .filter(it -> it.path("topic").asText().equals(topic))
        .toList();
  }

  /** {@code differing} is stated too, so that a change which does nothing cannot pass. */
  private JsonNode check(
      Map<String, Object> change, Runnable make, String differing, String compiled) {
    fleet.run();
    long borrows = sandbox.borrows();
    JsonNode report = fleet.analyse(change);
    long used = sandbox.borrows() - borrows;

    make.run();
    Map<String, String> before = catalogs;
    catalogs = fleet.compileAll();
    List<String> truth =
        catalogs.keySet().stream().filter(it -> !catalogs.get(it).equals(before.get(it))).toList();

    assertThat(String.join(" ", truth)).isEqualTo(differing);
    assertThat(with(report, "changed")).as("%s", report).isEqualTo(truth);
    assertThat(with(report, "unknown")).as("%s", report).isEmpty();
    assertThat(String.join(" ", roles(report, node -> node.path("compiles").asInt() > 0)))
        .as("%s", report)
        .isEqualTo(compiled);
    assertThat(used).isEqualTo(report.at("/run/compiles").asLong());
    return report;
  }

  private JsonNode merge(String path, String text, String differing, String compiled) {
    Map<String, String> files = Map.of(path, text);
    return check(Map.of("to", fleet.branch(files)), () -> fleet.deploy(files), differing, compiled);
  }

  @Test
  void aModulesManifest() {
    JsonNode report =
        merge("modules/web/manifests/init.pp", WEB.formatted("two"), "web1 web2", "web1 web2");

    assertThat(groups(report, "catalogs")).hasSize(1);
    assertThat(groups(report, "catalogs").get(0).path("findings").toString().replace('"', '\''))
        .isEqualTo(
            "[{'kind':'changed','subject':'Notify[web]','parameters':"
                + "[{'name':'message','before':'one','after':'two','lines':[]}]}]");
  }

  @Test
  void aFunction() {
    merge("modules/db/functions/size.pp", "function db::size() { 2 }", "db", "db");
  }

  @Test
  void aTemplateIsOneChangeThoughEachNodeHasItsOwnText() {
    JsonNode report =
        merge("modules/web/templates/conf.epp", CONF.formatted(8), "web1 web2", "web1 web2");

    assertThat(groups(report, "catalogs")).hasSize(1);
    assertThat(groups(report, "catalogs").get(0).at("/findings/0/parameters/0/lines"))
        .hasToString("[\"-workers 1\",\"+workers 8\"]");
  }

  @Test
  void environmentConf() {
    String all = "db mail watch web1 web2";
    merge("environment.conf", "modulepath = site:modules\n", "watch", all);
    fleet.deploy(Map.of("environment.conf", "modulepath = modules\n"));
    catalogs = fleet.compileAll();
  }

  @Test
  void aNewClass() {
    merge(
        "modules/mail/manifests/extra.pp", "class mail::extra { notify { 'x': } }", "mail", "mail");
  }

  @Test
  @Tag("full")
  void anExportReachesItsCollector() {
    merge("modules/db/manifests/init.pp", DB.formatted("renamed"), "db watch", "db watch");
  }

  @Test
  void aFileBehindASourceIsToldApart() {
    JsonNode report = merge("modules/web/files/logo", "new", "", "");

    assertThat(with(report, "files")).containsExactly("web1", "web2");
    assertThat(groups(report, "files").get(0).at("/findings/0/subject").asText())
        .isEqualTo("puppet:///modules/web/logo");
  }

  @Test
  void aSensitiveHieraChange() {
    String secret = "s3cret-" + fleet.id;
    Map<String, Object> changes =
        Map.of(
            "keys", List.of(Map.of("key", key, "sensitive", true)),
            "set", List.of(Map.of("level", "common", "key", key, "value", secret)));

    JsonNode report =
        check(
            Map.of("hiera", changes),
            () -> fleet.api("POST", "/hiera/changes", Map.of("changes", changes)),
            "mail",
            "mail");

    assertThat(report.toString()).contains("hiera: " + key, "[redacted]").doesNotContain(secret);
    fleet.api("DELETE", "/hiera/value?level=common&key=" + key, null);
    fleet.api("DELETE", "/hiera/keys/" + key, null);
    catalogs = fleet.compileAll();
  }

  @Test
  void aGroupChangeAndThenABranchDespiteItsPin() {
    String name = "impact " + fleet.id;
    String rule = "name = " + fleet.certname("web1");
    Map<String, Object> classes = Map.of("mail", Map.of());
    String[] id = new String[1];
    Map<String, Object> step =
        Map.of(
            "group",
            name,
            "add",
            true,
            "rule",
            rule,
            "classes",
            classes,
            "environment",
            fleet.environment);
    Map<String, Object> group =
        Map.of("name", name, "rule", rule, "classes", classes, "environment", fleet.environment);
    try {
      check(
          Map.of("groups", List.of(step)),
          () -> id[0] = fleet.api("POST", "/groups", group).path("id").asText(),
          "web1",
          "web1");

      fleet.run();
      String branch = fleet.branch(Map.of("modules/web/manifests/init.pp", WEB.formatted("pin")));
      assertThat(with(fleet.analyse(Map.of("to", branch)), "changed"))
          .containsExactly("web1", "web2");
      JsonNode moved =
          fleet.analyse(Map.of("groups", List.of(Map.of("group", name, "environment", branch))));
      assertThat(with(moved, "changed")).containsExactly("web1");
      assertThat(moved.toString()).contains("Notify[on a branch]", "\"pin\"");
    } finally {
      if (id[0] != null) {
        fleet.api("DELETE", "/groups/" + id[0], null);
      }
      catalogs = fleet.compileAll();
    }
  }

  @Test
  void onlyAMoveChangesTheEnvironmentsName() {
    fleet.run();
    String branch = fleet.branch(Map.of());

    assertThat(with(fleet.analyse(Map.of("to", branch)), "unaffected")).hasSize(5);
    JsonNode moved =
        fleet.analyse(Map.of("to", branch, "move", true, "nodes", List.of(fleet.certname("db"))));
    assertThat(groups(moved, "catalogs").get(0).at("/findings/0/subject").asText())
        .isEqualTo("Notify[on a branch]");
  }

  @Test
  @Tag("full")
  void aCatalogThatIsNotCachedIsCompiledFirst() {
    fleet.run();
    fleet.api("POST", "/cache/drop", Map.of("node", fleet.certname("db")));

    JsonNode report =
        fleet.analyse(Map.of("to", fleet.branch(Map.of("data/common.yaml", "db::port: 3\n"))));

    assertThat(with(report, "changed")).containsExactly("db");
    assertThat(with(report, "unaffected")).hasSize(4);
    assertThat(report.at("/nodes/0/compiles").asInt()).isEqualTo(2);
    assertThat(fleet.ask("db").cacheVerdict()).isEqualTo("miss; reason=new");
  }

  @Test
  @Tag("full")
  void uncacheableNodesAreCompiledOnlyWhenAsked() {
    Fleet clocks = new Fleet(sandbox, "clock");
    clocks.deploy(Map.of("manifests/site.pp", "$now = Timestamp()\nnotify { 'a': }"));
    clocks.run();
    String branch =
        clocks.branch(Map.of("manifests/site.pp", "$now = Timestamp()\nnotify { 'b': }"));

    JsonNode wary = clocks.analyse(Map.of("to", branch));
    JsonNode asked = clocks.analyse(Map.of("to", branch, "compile_uncacheable", true));

    assertThat(with(wary, "unknown")).containsExactly("clock");
    assertThat(wary.at("/run/compiles").asInt()).isZero();
    assertThat(wary.toString()).contains("reads the clock");
    assertThat(with(asked, "changed")).containsExactly("clock");
  }

  @Test
  void theCommandGroupsFailuresAndExitsWithFive() {
    fleet.run();
    String branch =
        fleet.branch(Map.of("modules/web/manifests/init.pp", "class web { fail('no ``` web') }"));

    Outcome run =
        sandbox.cli(
            "flyloft",
            "impact",
            "--from",
            fleet.environment,
            "--to",
            branch,
            "--format",
            "markdown");

    assertThat(run.status()).as("%s", run).isEqualTo(5);
    assertThat(run.output())
        .contains(
            "2 would fail to compile",
            "````diff\n# 2 nodes: web1-",
            "modules/web/manifests/init.pp")
        .containsOnlyOnce("no ``` web");
  }
}
