package flyloft.console.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import flyloft.api.Api;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Slot;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The API, called in this process as one caller. A refusal is thrown as a {@link Problem}. */
public record ApiCalls(Api<?> api, Client client) {
  /** As a version: whatever is there may be overwritten. */
  public static final String ANY_VERSION = "*";

  public JsonNode get(Url endpoint) {
    return json(respond(endpoint, Map.of()));
  }

  /** Empty if it does not exist, or is not for this caller. */
  public Optional<JsonNode> find(Url endpoint) {
    try {
      return Optional.of(get(endpoint));
    } catch (Problem refusal) {
      if (refusal.status() == 403 || refusal.status() == 404) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  /** The items of the first page of a list. */
  public List<JsonNode> first(int most, Url list) {
    return get(list.with("limit", most)).path("items").valueStream().toList();
  }

  /** The items of every page of a list that is known to be short. */
  public List<JsonNode> all(Url list) {
    List<JsonNode> items = new ArrayList<>();
    forEach(list, items::add);
    return items;
  }

  public void forEach(Url list, Consumer<JsonNode> item) {
    String cursor = "";
    while (cursor != null) {
      JsonNode page = get(list.with("limit", Paging.MOST).with("cursor", cursor));
      page.path("items").forEach(item);
      cursor = page.path("next").textValue();
    }
  }

  /** {@code body} is a map, a record or JSON. */
  public JsonNode post(Url endpoint, Object body) {
    return send("POST", endpoint, body, "");
  }

  public JsonNode delete(Url endpoint) {
    return send("DELETE", endpoint, Map.of(), "");
  }

  /** {@code version} is the one that was read, or empty for no such check. */
  public JsonNode send(String method, Url endpoint, Object body, String version) {
    Map<String, String> headers = new HashMap<>(Map.of("content-type", "application/json"));
    if (!version.isEmpty()) {
      headers.put("if-match", version.equals(ANY_VERSION) ? version : "\"" + version + "\"");
    }
    return json(call(method, endpoint, headers, Json.write(body)));
  }

  /** For an answer that is not JSON, such as a stream of events. Headers are in lower case. */
  public Response respond(Url endpoint, Map<String, String> headers) {
    return call("GET", endpoint, headers, new byte[0]);
  }

  private Response call(String method, Url endpoint, Map<String, String> headers, byte[] body) {
    Response response =
        api.handle(
            new Request(
                method,
                Api.ROOT + endpoint.path(),
                endpoint.query(),
                headers,
                new ByteArrayInputStream(body),
                client));
    if (response.status() >= 400) {
      throw new Problem(response.status(), json(response).path("detail").asText());
    }
    return response;
  }

  private static JsonNode json(Response response) {
    return response.status() == 204 ? MissingNode.getInstance() : Json.read(response.readBody());
  }

  /** The fields of an endpoint's body. */
  List<Slot> fieldsOf(String method, Url url) {
    List<String> segments = url.segments();
    Endpoint<?> endpoint =
        api.endpoints().stream()
            .filter(each -> each.route().method().equals(method) && each.route().fits(segments))
            .findFirst()
            .orElseThrow();
    return Slot.of(endpoint.input()).stream()
        .filter(slot -> !endpoint.route().hasInPath(slot))
        .toList();
  }
}
