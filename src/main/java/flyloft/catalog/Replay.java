package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Request;
import flyloft.inventory.Facts;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/**
 * A request for a catalog, to be made again without its agent.
 *
 * @param forced whether the environment holds whatever a classifier says
 */
record Replay(Asker asker, Facts facts, boolean forced) {
  private static final String FORM = "application/x-www-form-urlencoded";

  /** For inputs that depend on no node. */
  static Replay ofNobody(String environment) {
    ObjectNode none = Json.MAPPER.createObjectNode();
    return new Replay(
        new Asker("", false, new byte[0], "", environment, "*/*", Map.of()),
        new Facts("", none, none, Instant.EPOCH),
        false);
  }

  String certname() {
    return facts.certname();
  }

  String environment() {
    return asker.environment();
  }

  /** The same request in this environment, from which no classifier can move it. */
  Replay forcedInto(String environment) {
    return new Replay(asker.in(environment), facts, true);
  }

  CatalogRequest understoodBy(ThisServer server) {
    return CatalogRequest.of(request(""), Params.parse(query()), facts, server);
  }

  /** As an agent would send it, which escapes its facts twice. */
  Request toRequest() {
    return request(
        "transaction_uuid=%s&facts_format=application/json&facts=%s"
            .formatted(UUID.randomUUID(), escape(escape(new String(facts.toWireFormat(), UTF_8)))));
  }

  private Request request(String form) {
    return new Request(
        "POST",
        "/puppet/v3/catalog/" + certname(),
        query(),
        Map.of("accept", asker.format(), "content-type", FORM),
        new BufferedInputStream(new ByteArrayInputStream(form.getBytes(UTF_8))),
        asker.client());
  }

  private String query() {
    StringBuilder query = new StringBuilder("environment=").append(escape(environment()));
    asker.options().forEach((name, value) -> query.append("&" + name + "=" + escape(value)));
    return query.toString();
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
