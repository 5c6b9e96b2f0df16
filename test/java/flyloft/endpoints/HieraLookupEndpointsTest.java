package flyloft.endpoints;

import static flyloft.hiera.lookup.LiveHiera.datum;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import flyloft.endpoints.TestApi.Sender;
import flyloft.hiera.Edit;
import flyloft.hiera.Item;
import flyloft.hiera.Key;
import flyloft.hiera.Level;
import flyloft.http.Json;
import flyloft.http.Precondition;
import flyloft.inventory.Facts;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HieraLookupEndpointsTest {
  private static final String PASSWORD = "correct-horse-battery";

  @AutoClose private static final TestApi API = new TestApi();
  private static final Sender ADMIN = API.user("admin", "*");

  @BeforeAll
  static void addDataAndANode() {
    Stream<Item> items =
        Stream.of(
            new Level("role/%{facts.role}", 20, ""),
            new Level("tier/%{::tier}", 10, ""),
            new Key("db::login", "", true, null, Map.of(), null),
            new Key("app::old", "", false, "Use app::port.", Map.of(), null),
            datum("common", "lookup_options", "{'^app::c.*': {'merge': 'deep'}}"),
            datum("common", "db::login", "{'" + PASSWORD + "-key': '" + PASSWORD + "'}"),
            datum("common", "app::old", "null"),
            datum("common", "app::port", "1"),
            datum("tier/gold", "app::port", "2"),
            datum("role/web", "app::port", "3"),
            datum("common", "app::conf", "{'a': '%{trusted.certname}', 'b': 1}"),
            datum("role/web", "app::conf", "{'b': '%{alias(`app::port`)}'}"),
            datum("common", "app::login", "['%{alias(`db::login`)}', '%{facts.token}']"),
            datum("common", "app::loop", "'%{lookup(`app::loop`)}'"),
            datum("common", "app::echo", "'%{facts.echo}'"));
    API.services.hiera().save(Actor.SYSTEM, "", items.map(Edit::put).toList());
    ObjectNode facts = Json.MAPPER.createObjectNode().put("role", "web").put("token", PASSWORD);
    ObjectNode trusted = Json.MAPPER.createObjectNode().put("certname", "web1");
    API.services
        .inventory()
        .saveLive(new Facts("web1", facts, trusted, Instant.now()).toCommand("production", "s"));
  }

  private static JsonNode explain(String key) {
    return ADMIN.send("GET /hiera/explain?node=web1&key=" + key).ok();
  }

  @Test
  void explainShowsEachLevelsPart() {
    JsonNode port = explain("app::port");

    assertThat(port.path("value").asInt()).isEqualTo(3);
    assertThat(port.path("levels").findValuesAsText("level"))
        .containsExactly("role/web", "tier/", "common");
    assertThat(port.findValuesAsText("part")).containsExactly("used", "absent", "overridden");
    assertThat(port.path("notes").toString()).contains("'::tier' is unknown");
  }

  @Test
  void optionsInterpolationAndDotsApply() {
    assertThat(explain("app::conf").path("value")).hasToString("{\"a\":\"web1\",\"b\":3}");
    assertThat(explain("app::conf.a").path("value").asText()).isEqualTo("web1");
    assertThat(explain("app::conf.z").path("outcome").asText()).isEqualTo("absent");
    assertThat(explain("app::port&merge=unique").path("value")).hasToString("[3,1]");
    assertThat(explain("app::old").path("outcome").asText()).isEqualTo("found");
    assertThat(explain("app::old").path("notes").toString()).contains("Use app::port.");
  }

  @Test
  void aTrialTakesFactsAndVariables() {
    String asked = "{'key': 'app::port', 'facts': {'role': 'db'}, 'variables': {'tier': 'gold'}}";
    assertThat(ADMIN.send("POST /hiera/lookup", asked).ok().path("value").asInt()).isEqualTo(2);
  }

  @Test
  void explainKnowsWhatGroupsAndExternalDataGiveNow() {
    String text = "'%{environment} %{zone} %{pin} %{trusted.external.rack}'";
    API.services.hiera().save(Actor.SYSTEM, "", List.of(Edit.put(datum("common", "b::c", text))));
    ObjectNode trusted = Json.MAPPER.createObjectNode().put("certname", "web2");
    API.services
        .inventory()
        .saveLive(
            new Facts("web2", trusted.objectNode(), trusted, Instant.now()).toCommand("old", "s"));
    String explain = "GET /hiera/explain?node=web2&key=b::c";
    assertThat(ADMIN.send(explain).ok().path("value").asText()).isEqualTo("old   ");

    String group =
        """
        {'name': 'Two', 'pins': ['web2'], 'environment': 'next', 'unchecked': true, 'config_data': {'b': {'c': 1}},
         'variables': {'zone': 'north', 'pin': {'__ptype': 'Sensitive', '__pvalue': '1234'}}}
        """;
    ADMIN.send("POST /groups", group).ok();
    ADMIN.send("PUT /external-data/web2", "{'data': {'rack': 'r7'}}").ok();

    JsonNode answer = ADMIN.send(explain).ok();
    assertThat(answer.path("value").asText()).isEqualTo("next north [redacted] r7");
    assertThat(answer.path("notes").toString()).contains("config_data b::c, which comes first");
    assertThat(API.user("no-groups", "hiera:read", "nodes:read").send(explain).ok().toString())
        .contains("only with groups:read")
        .doesNotContain("north");
  }

  @Test
  void noSecretShows() {
    assertThat(explain("app::login").path("value"))
        .hasToString("[\"Sensitive [value redacted]\",\"[redacted]\"]");
    assertThat(explain("db::login").toString()).contains("used").doesNotContain(PASSWORD);
    assertThat(explain("db::login.guess").path("value"))
        .isEqualTo(explain("db::login").get("value"));
  }

  @Test
  void grantsLimitTheNodeTheKeyAndWhatItRefersTo() {
    Sender reader = API.user("reader", "nodes:read if role = web");
    API.services
        .teams()
        .grant(Actor.SYSTEM, "reader", "hiera:read", null, "app::*", Precondition.NONE);
    String explain = "GET /hiera/explain?node=web1&key=";

    reader.send(explain + "app::conf").ok();
    reader.send(explain + "db::login").refused(403, "'db::login'");
    reader.send(explain + "app::login").refused(403, "'db::login'");
    API.user("other", "hiera:read", "nodes:read if role = db")
        .send(explain + "app::port")
        .refused(404, "web1");
    API.user("keys", "hiera:read").send(explain + "app::port").refused(403, "nodes:read");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'key': 'app::loop'}                                         | back to itself
          {'key': 'app::echo', 'facts': {'echo': '%{facts.echo}'}}     | back to itself
          {'key': 'app::port.x'}                                       | not a hash
          {'key': 'app::port', 'merge': 'hash', 'facts': {'role': 'web'}} | only hashes
          """)
  void aLookupThatWouldFailSaysWhy(String body, String why) {
    JsonNode answer = ADMIN.send("POST /hiera/lookup", body).ok();
    assertThat(answer.path("outcome").asText()).isEqualTo("fails");
    assertThat(answer.path("notes").toString()).contains(why);
  }

  @Test
  void badInputIsRefused() {
    ADMIN.send("POST /hiera/lookup", "{'key': 'a..b'}").refused(400, "between dots");
    ADMIN.send("POST /hiera/lookup", "{'key': 'a', 'merge': 'depp'}").refused(400, "deep");
    ADMIN.send("POST /hiera/lookup", "{'key': 'a', 'facts': [1]}").refused(400, "'facts'");
    ADMIN.send("GET /hiera/explain?node=nobody&key=a").refused(404, "nobody");
  }
}
