package flyloft.hiera.lookup;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static flyloft.hiera.lookup.LiveHiera.datum;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.catalog.Scratch;
import flyloft.hiera.Address;
import flyloft.hiera.Key;
import flyloft.hiera.Level;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** flyloft_lookup in a real server, and what a write recompiles. */
class LookupIT {
  private static final String ALL = "it/all";

  private Sandbox sandbox;
  private LiveHiera hiera;

  @BeforeEach
  void addLevels() throws IOException {
    sandbox = Sandboxes.flyloft();
    hiera = new LiveHiera(sandbox);
    hiera.put(new Level("it/role/%{facts.role}", 8002, ""), new Level(ALL, 8001, ""));
  }

  @AfterEach
  void removeData() {
    hiera.close();
  }

  private Scratch node(String name, String role, String manifest) {
    Scratch scratch = new Scratch(sandbox, name + ".lookup.example.test", manifest);
    scratch.write("hiera.yaml", LiveHiera.HIERA_YAML);
    scratch.facts.put("role", role);
    return scratch;
  }

  private Scratch web(String manifest) {
    return node("web1", "web", manifest);
  }

  @Test
  void changingARolesKeyRecompilesThatRolesNodesAndNoOthers() {
    hiera.put(datum(ALL, "app::port", "1"), datum("it/role/web", "app::port", "2"));
    String manifest = "class app ($port, $extra = 0) { %s }\ninclude app";
    manifest = manifest.formatted(show("$port + $extra"));
    List<Scratch> webs = List.of(web(manifest), node("web2", "web", manifest));
    Scratch db = node("db1", "db", manifest);
    webs.forEach(web -> web.assertMissThenHit("new", "2"));
    db.assertMissThenHit("new", "1");

    hiera.set("it/role/web", "app::port", "3");
    webs.forEach(web -> web.assertMissThenHit("hiera", "3"));
    db.assertHit("1");

    // Overridden for the one role; and then a key that was looked up and absent.
    hiera.set(ALL, "app::port", "4");
    db.assertMissThenHit("hiera", "4");
    hiera.set("it/role/db", "app::extra", "10");
    db.assertMissThenHit("hiera", "14");
    webs.forEach(web -> web.assertHit("3"));

    hiera.remove(Address.ofValue("it/role/db", "app::extra"));
    db.assertMissThenHit("hiera", "4");
  }

  @Test
  void onlyTheFactsThatTheLevelsNameCount() {
    hiera.put(
        new Level("it/site/%{facts.place.site}", 8003, ""),
        datum(ALL, "motd", "'none'"),
        datum("it/site/ams", "motd", "'in %{facts.place.room}'"));
    Scratch web = web(show("lookup('motd')"));
    web.assertMissThenHit("new", "none");

    web.facts.putObject("place").put("site", "ams").put("room", "a").put("rack", 1);
    web.assertMissThenHit("facts", "in a");
    web.facts.put("uptime_seconds", 5).withObject("place").put("rack", 2);
    web.assertHit("in a");
    web.facts.withObject("place").put("room", "b");
    web.assertMissThenHit("facts", "in b");
  }

  @Test
  void aLevelFollowsAVariableThatIsSetLater() {
    hiera.put(
        new Level("it/tier/%{::tier}", 8003, ""),
        datum(ALL, "size", "'small'"),
        datum("it/tier/gold", "size", "'big'"));
    Scratch web = web("$a = lookup('size') $tier = 'gold' " + show("\"$a ${lookup('size')}\""));
    web.assertMissThenHit("new", "small big");
    hiera.set("it/tier/gold", "size", "'huge'");
    web.assertMissThenHit("hiera", "small huge");

    // Only the compile knew the variable.
    assertThat(sandbox.cli("flyloft", "hiera", "explain", web.node, "size").orThrow().output())
        .containsPattern("value: +huge")
        .contains("it/tier/gold");
  }

  @Test
  void aLocalVariableMovesALevelAsItDoesAPath() {
    hiera.put(new Level("it/role/%{role}", 8003, ""));
    hiera.put(datum("it/role/web", "who", "'w'"), datum("it/role/db", "who", "'d'"));
    String hidden = "with('db') |$role| { lookup('who') }";
    Scratch web = web(show("[lookup('who'), lookup('who'), " + hidden + ", lookup('who')].join"));
    web.assertMissThenHit("new", "wwdw");
    web.facts.put("uptime_seconds", 5);
    web.assertHit("wwdw");
  }

  @Test
  void optionsSteerOtherTiersAndCountOnlyForKeysThatAreLookedUp() {
    Scratch web = web(show("lookup('pkg::list')"));
    web.write(
        "hiera.yaml",
        LiveHiera.HIERA_YAML.replace("hierarchy:\n", "hierarchy:\n  - {name: Y, path: y.yaml}\n"));
    web.write("data/y.yaml", "pkg::list: [a]");
    hiera.set(ALL, "pkg::list", "['b']");
    web.assertMissThenHit("new", "['a']");

    hiera.set(ALL, "lookup_options", "{'other': {'merge': 'deep'}, '^web::.*': {'merge': 'hash'}}");
    web.assertHit("['a']");
    hiera.set("it/role/web", "lookup_options", "{'^pkg::': {'merge': 'unique'}}");
    web.assertMissThenHit("hiera", "['a', 'b']");
    hiera.put(new Key("pkg::list", "", false, null, Map.of("merge", "first"), null));
    web.assertMissThenHit("hiera", "['a']");
  }

  @Test
  void aModulesLayerGetsOnlyItsOwnOptions() {
    hiera.put(
        datum(ALL, "lookup_options", "{'other': {'merge': 'deep'}, 'own::x': {'merge': 'unique'}}"),
        datum(ALL, "own::x", "1"),
        datum("it/role/web", "own::x", "2"));
    Scratch web = web(show("lookup('own::x')"));
    web.write("hiera.yaml", "version: 5");
    web.write("modules/own/hiera.yaml", LiveHiera.HIERA_YAML);
    web.assertMissThenHit("new", "[2, 1]");
  }

  @Test
  void aSensitiveKeyIsWrappedAfterMergingAndDigging() {
    hiera.put(
        new Key("db::login", "", true, "Use db::account.", Map.of("merge", "hash"), null),
        datum(ALL, "db::login", "{'user': 'lookup-it-user'}"),
        datum("it/role/web", "db::login", "{'password': 'lookup-it-password'}"));
    Scratch web =
        web(
            "$all = lookup('db::login', Sensitive) $user = lookup('db::login.user', Sensitive) "
                + show("[$all.unwrap.keys, $user.unwrap.length]"));
    web.assertMissThenHit("new", "[['user', 'password'], 14]");
    assertThat(sandbox.log("server1"))
        .contains("The Hiera key 'db::login' is deprecated: Use db::account.");
  }

  @Test
  void aSensitiveKeyIsWrappedInAModulesDefaultHierarchy() {
    hiera.put(
        new Key("m::pw", "", true, null, Map.of(), null), datum(ALL, "m::pw", "'lookup-it-m-pw'"));
    Scratch web = web(show("lookup('m::pw') =~ Sensitive"));
    web.write("hiera.yaml", "version: 5\nhierarchy: []");
    web.write("environment.conf", "modulepath = modules\n");
    web.write(
        "modules/m/hiera.yaml",
        "version: 5\nhierarchy: []\ndefault_hierarchy: [{name: F, lookup_key: flyloft_lookup}]");
    assertThat(shown(web.ask())).isEqualTo("true");
  }

  @Test
  void requestsThatArePassedOnSeeEachWrite() {
    Scratch web = web(show("lookup('passed')"));
    String facts = "\"facts\": {\"values\": {\"role\": \"web\"}},";
    for (int value = 1; value <= 2; value++) {
      hiera.set("it/role/web", "passed", "" + value);
      assertThat(shown(web.askPuppet())).isEqualTo("" + value);
      Reply v4 = sandbox.admin().send(web.v4(facts, false)).orThrow();
      assertThat(v4.json().findValuesAsText("message")).containsExactly("" + value);
    }
  }

  @Test
  void anEntryWithAPathIsRefused() {
    Scratch web = web(show("lookup('any')"));
    web.write("hiera.yaml", LiveHiera.HIERA_YAML.replace("}", ", path: common.yaml}"));
    assertThat(web.ask().text()).contains("takes no path, glob or uri");
  }

  @Test
  void puppetLookupExplainsWithTheNodesLastFacts() {
    hiera.put(
        new Key("ntp::key", "", true, null, Map.of(), null),
        datum(ALL, "ntp::key", "'lookup-it-ntp-key'"),
        datum(ALL, "ntp::conf", "{'key': '%{alias(`ntp::key`)}'}"),
        datum("it/role/web", "ntp::conf", "{'name': '%{trusted.hostname}'}"));
    Scratch web = web("");
    web.ask().orThrow();

    Outcome run =
        sandbox.demo(
            "lookup",
            "--node",
            web.node,
            "--environment",
            web.environment,
            "--merge",
            "deep",
            "--explain",
            "ntp::conf");
    assertThat(run.orThrow().output())
        .contains("Level \"it/role/web\" (it/role/%{facts.role})")
        .containsPattern(
            "Merged result: \\{\\s+\"key\" => #<Sensitive .*,\\s+\"name\" => \"web1\"\\s+}")
        .doesNotContain("lookup-it-ntp-key");
  }

  @Test
  void onlyAServersCertificateGetsTheRealValues() {
    Call ask =
        Call.post("/flyloft/lookup/v1/questions", "application/json", "{\"question\":\"facts\"}");
    assertThat(sandbox.anonymous().send(ask).status()).isEqualTo(403);
    Reply asNode = sandbox.node("web1.lookup.example.test").send(ask);
    assertThat(asNode.status()).isEqualTo(403);
    assertThat(asNode.text()).contains("one of Flyloft's servers");
  }
}
