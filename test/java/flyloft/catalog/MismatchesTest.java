package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.audit.Actor;
import flyloft.catalog.CatalogDiff.ParameterChange;
import flyloft.catalog.CatalogDiff.ResourceChange;
import flyloft.endpoints.Services;
import flyloft.endpoints.TestApi;
import flyloft.http.Json;
import flyloft.inventory.Facts;
import flyloft.secrets.Registry;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MismatchesTest {
  private final TestApi api = new TestApi();
  private final Services services = api.services;
  private final Mismatches mismatches =
      new Mismatches(services.database(), services.keyring(), services.inventory().secrets());

  @AfterEach
  void close() {
    api.close();
  }

  private String keep(String role, int resources, String before, String after) {
    var values = Json.MAPPER.createObjectNode().put("role", role);
    Facts facts = new Facts(role, values, values.objectNode(), services.inventory().now());
    services.inventory().saveLive(facts.toCommand("production", "server"));
    var content = new ParameterChange("content", new TextNode(before), new TextNode(after));
    var change = new ResourceChange("changed", "File", "/a", false, List.of(content));
    CatalogDiff diff = new CatalogDiff(Collections.nCopies(resources, change), false);
    return mismatches.evictAndKeep(role, "production", "server", true, diff, "").orElseThrow() + "";
  }

  @Test
  void onlyANodesLatestAreKeptAndLongOnesAreCutAroundTheDifference() {
    String other = keep("db", 1, "a", "b");
    String padding = "x".repeat(50_000);
    String last = "";
    for (int count = 0; count < 5; count++) {
      last = keep("web", 80, padding + "OLD" + padding, padding + "NEW" + padding);
    }
    TestApi.Sender admin = api.user("admin", "*");

    assertThat(admin.send("GET /cache/mismatches").items("id"))
        .hasSize(4)
        .startsWith(last)
        .endsWith(other);
    JsonNode shown = admin.send("GET /cache/mismatches/" + last).ok();
    assertThat(shown.at("/mismatch/resources").asInt()).isEqualTo(80);
    assertThat(shown.at("/diff/resources")).hasSize(50);
    assertThat(shown.at("/diff/resources/0/parameters/0/after").asText())
        .contains("xNEWx")
        .hasSize(1006);
  }

  @Test
  void aSecretThatIsRegisteredLaterIsRedacted() {
    String id = keep("web", 1, "pw=correct-horse", "pw=");
    new Registry(services.database(), services.keyring())
        .register(Actor.SYSTEM, "correct-horse", "");

    assertThat(api.user("admin", "*").send("GET /cache/mismatches/" + id).ok().toString())
        .contains("pw=[redacted]");
  }

  @Test
  void aCallerSeesOnlyTheNodesOfBothGrants() {
    String web = keep("web", 1, "a", "b");
    String db = keep("db", 1, "a", "b");
    TestApi.Sender ann = api.user("ann", "cache:read", "nodes:read if role = web");
    TestApi.Sender bob = api.user("bob", "cache:read if role = db");

    ann.send("GET /cache/mismatches/" + web).ok();
    ann.send("GET /cache/mismatches/" + db).refused(404, "no mismatch");
    assertThat(bob.send("GET /cache/mismatches").items("node")).containsExactly("db");
    bob.send("GET /cache/mismatches/" + db).refused(403, "nodes:read");
  }
}
