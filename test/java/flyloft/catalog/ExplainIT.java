package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Api;
import flyloft.hiera.Datum;
import flyloft.hiera.lookup.LiveHiera;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainIT {
  private final Sandbox sandbox = Sandboxes.flyloft();

  private JsonNode get(String path) {
    return sandbox.admin().get(Api.ROOT + path).orThrow().json();
  }

  private JsonNode explainAfterAsking(Scratch site) {
    site.ask();
    return get("/cache/nodes/" + site.node + "?environment=" + site.environment);
  }

  private static List<String> texts(JsonNode explanation, String field) {
    return explanation.required(field).valueStream().map(JsonNode::asText).toList();
  }

  private List<String> top(Scratch site) {
    return get("/cache/top?by=compiles&environment=" + site.environment)
        .path("items")
        .valueStream()
        .map(
            it ->
                it.get("compiles")
                    + " "
                    + it.get("reason").asText()
                    + " "
                    + it.get("cause").asText())
        .toList();
  }

  @Test
  void aMissNamesTheFactFileOrKeyThatChanged() throws IOException {
    Scratch site =
        new Scratch(
            sandbox,
            """
            notify { [$facts['os']['family'], lookup('a'), lookup('b'), epp('m/t.epp')]: }
            $c = lookup('explained::c', default_value => '')
            Host <<| tag == 'explained' |>>
            """);
    site.write(
        "hiera.yaml",
        "version: 5\nhierarchy:\n- {name: f, lookup_key: flyloft_lookup}\n"
            + "- {name: c, path: common.yaml, data_hash: yaml_data}\n");
    site.write("data/common.yaml", "a: hunter2-one\nb: same\n");
    site.write("modules/m/templates/t.epp", "one");

    JsonNode first = explainAfterAsking(site);
    assertThat(first.path("miss_reason").asText()).isEqualTo("new");
    assertThat(texts(first, "facts")).contains("$facts.os.family");
    assertThat(texts(first, "files")).contains("m/templates/t.epp", "data/common.yaml");
    assertThat(texts(first, "yaml_keys"))
        .containsExactly("a in data/common.yaml", "b in data/common.yaml");
    assertThat(texts(first, "hiera_keys")).contains("explained::c");
    assertThat(texts(first, "exports")).containsExactly("Host [\"tag\",\"==\",\"explained\"]");
    assertThat(first.hasNonNull("cached_until")).isTrue();
    assertThat(explainAfterAsking(site)).as("a hit writes nothing").isEqualTo(first);

    for (String family : List.of("RedHat", "Suse")) {
      ((ObjectNode) site.facts.get("os")).put("family", family);
      assertThat(texts(explainAfterAsking(site), "changed"))
          .containsExactly("facts: $facts.os.family");
    }
    site.write("modules/m/templates/t.epp", "two");
    assertThat(texts(explainAfterAsking(site), "changed"))
        .containsExactly("code: m/templates/t.epp");
    site.write("data/common.yaml", "a: hunter2-two\nb: same\nunread: 1\n");
    JsonNode edited = explainAfterAsking(site);
    assertThat(texts(edited, "changed")).containsExactly("code: data/common.yaml (a)");
    assertThat(edited.toString()).doesNotContain("hunter2");
    try (LiveHiera hiera = new LiveHiera(sandbox)) {
      hiera.put(new Datum("common", "explained::c", "set"));
      assertThat(texts(explainAfterAsking(site), "changed")).containsExactly("hiera: explained::c");
    }

    assertThat(top(site))
        .startsWith("2 facts $facts.os.family")
        .contains("1 code data/common.yaml (a)", "1 hiera explained::c", "1 new ");
  }

  @Test
  void theLineToBlameIsNamed() {
    Scratch site = new Scratch(sandbox, "\n$now = Timestamp()");
    assertThat(explainAfterAsking(site).path("uncacheable").asText())
        .contains("reads the clock", "manifests/site.pp:2");

    site.write("manifests/site.pp", "\n\n$text = String($facts)");
    site.ask();
    site.facts.put("uptime_seconds", 1);
    JsonNode explanation = explainAfterAsking(site);

    assertThat(texts(explanation, "changed")).containsExactly("facts: $facts (uptime_seconds)");
    assertThat(texts(explanation, "never_hits"))
        .containsExactly("reads $facts at manifests/site.pp:3");
    assertThat(top(site)).contains("1 facts reads $facts at manifests/site.pp:3");
  }
}
