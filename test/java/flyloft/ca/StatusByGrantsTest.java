package flyloft.ca;

import static flyloft.ca.CaCalls.submit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.adapters.pe.PuppetEnterprise;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.http.Response;
import flyloft.inventory.Facts;
import flyloft.inventory.Inventory;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The stock status routes for a token or an allow-listed certificate. */
class StatusByGrantsTest extends CommandFixture {
  private static final String SIGN = "{\"desired_state\": \"signed\"}";

  @AutoClose private final TestApi api = new TestApi(settings);

  /** Empty where auth.conf is left to decide. */
  private Optional<Response> send(Sender sender, String line, String body) {
    String whole = line.replace(" ", " /puppet-ca/v1/certificate_");
    return new PuppetEnterprise(api.services)
        .certificateStatus()
        .apply(sender.request(whole, body.getBytes(UTF_8)));
  }

  private int status(Sender sender, String line, String body) {
    return send(sender, line, body).orElseThrow().status();
  }

  @Test
  void aRuleHoldsHereAsInTheApiAndCannotTakeAListedName() {
    TestServer server = server(settings).startQuickly();
    for (String name : List.of("web1.test", "web-portal.test", "db1.test")) {
      server.send(submit(Csrs.of(name))).orThrow();
      Inventory inventory = api.services.inventory();
      ObjectNode none = Json.MAPPER.createObjectNode();
      inventory.saveLive(
          new Facts(name, none, none, inventory.now()).toCommand("production", "puppet"));
    }
    Sender admin = api.user("admin", "*");
    Sender team =
        api.user("team", "certificates:read if name ~ ^web", "certificates:write if name ~ ^web");
    Sender portal = api.certificate("web-portal.test");
    assertThat(send(portal, "GET status/web1.test", "")).isEmpty();
    assertThat(send(api.anonymous(), "GET status/web1.test", "")).isEmpty();
    admin.send("PUT /allow-lists/ca/web-portal.test").ok();

    assertThat(status(team, "GET status/db1.test", "")).isEqualTo(404);
    assertThat(status(team, "PUT status/db1.test", SIGN)).isEqualTo(404);
    assertThat(status(team, "DELETE status/db1.test", "")).isEqualTo(404);
    assertThat(status(team, "GET statuses/any", "")).isEqualTo(403);
    assertThat(status(team, "PUT status/web-portal.test", SIGN)).isEqualTo(403);
    assertThat(status(team, "PUT status/web1.test", SIGN)).isEqualTo(204);
    assertThat(status(portal, "PUT status/db1.test", SIGN)).isEqualTo(204);

    assertThat(send(team, "GET status/web1.test", "").orElseThrow().readBody())
        .isEqualTo(server.send(CaCalls.status("web1.test")).body());
    assertThat(send(portal, "GET statuses/any", "").orElseThrow().readBody())
        .isEqualTo(server.send(CaCalls.statuses("")).body());
    assertThat(
            api.column(
                "SELECT actor || ' ' || object FROM audit WHERE action = 'certificate.sign' ORDER BY id"))
        .endsWith("team web1.test", "admin db1.test");
  }
}
