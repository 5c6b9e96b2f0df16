package flyloft.catalog;

import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.config.Settings;
import flyloft.inventory.InventorySettings;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compiles the main class of each of Debian's modules. No catalog is ever applied. */
@Tag("full")
class RealModulesIT {
  private static final Path REPO = Path.of("test/resources/flyloft/catalog/modules");
  private static final String NODE = "modules.example.test";
  private static final String CONSTANT_PARTS = "(total|size)(_bytes)?|device|filesystem|options";

  @Test
  void nineInTenHitWithEveryVolatileFactChangedAndTheRestSayWhy() throws IOException {
    Caller node = Sandboxes.named("modules", "--code", REPO.toString()).node(NODE);
    List<String> classes =
        Pattern.compile("(?m)^  '(.+?)':")
            .matcher(Files.readString(REPO.resolve("manifests/site.pp")))
            .results()
            .map(match -> match.group(1))
            .toList();
    Map<String, String> rest = new TreeMap<>();

    classes.forEach(name -> whyNoHit(node, name).ifPresent(why -> rest.put(name, why)));

    int hits = classes.size() - rest.size();
    System.out.printf("%d of %d modules hit. The rest: %s%n", hits, classes.size(), rest);
    assertThat(classes).hasSizeGreaterThanOrEqualTo(40);
    assertThat(hits * 10).as(rest.toString()).isGreaterThanOrEqualTo(classes.size() * 9);
    assertThat(rest.values())
        .allMatch(why -> why.matches("(?s)uncacheable; reason=.*? at \\S+:\\d+.*"));
  }

  private static Optional<String> whyNoHit(Caller node, String name) {
    ObjectNode facts = AgentCalls.facts(NODE).put("main_class", name);
    // The facts that pluginsync would have brought for OpenStack.
    facts.put("os_service_default", "<SERVICE DEFAULT>").put("os_workers", 2);
    Reply first = node.send(AgentCalls.catalog(NODE, facts));
    for (String fact : InventorySettings.from(Settings.parse("")).volatileFacts()) {
      change(facts, fact);
    }

    Call call = AgentCalls.catalog(NODE, facts);
    Reply second = node.send(call);
    Reply fresh =
        node.send(new Call("POST", call.target() + "&fresh=1", call.headers(), call.body()));

    assertThat(first.cacheVerdict()).as(name).isNotEqualTo("hit");
    assertThat(second.status()).as(name).isEqualTo(fresh.status());
    if (second.status() != 200) {
      return Optional.of(second.cacheVerdict() + ": " + second.json().path("message").asText());
    }
    if (!second.cacheVerdict().equals("hit")) {
      return Optional.of(second.cacheVerdict());
    }
    assertThat(withoutPerRequestFields(second)).as(name).isEqualTo(withoutPerRequestFields(fresh));
    return Optional.empty();
  }

  private static void change(ObjectNode parent, String name) {
    JsonNode value = parent.path(name);
    if (value instanceof ObjectNode hash) {
      hash.propertyStream()
          .map(Map.Entry::getKey)
          .filter(key -> !key.matches(CONSTANT_PARTS))
          .toList()
          .forEach(key -> change(hash, key));
    } else if (value.isTextual()) {
      parent.put(name, "1" + value.asText());
    } else {
      parent.put(name, value.asLong() + 1);
    }
  }
}
