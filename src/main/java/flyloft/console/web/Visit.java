package flyloft.console.web;

import static flyloft.access.Permission.NODES_READ;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.api.Binder;
import flyloft.api.Slot;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request for a page.
 *
 * @param here its address, without what was posted
 * @param names what the path has for each {@code {name}}
 * @param given the posted form, or else the query
 * @param csrf what a form must post back
 * @param refusal why the form that was posted is shown again
 */
public record Visit(
    Request request,
    Caller caller,
    ApiCalls api,
    Tallies tallies,
    Url here,
    Map<String, String> names,
    Params given,
    String csrf,
    @Nullable Problem refusal) {
  /** The hidden field that holds the version that a form was made from. */
  public static final String VERSION = "if-match";

  private static final int ROWS = 50;

  Visit refused(Problem problem) {
    return new Visit(request, caller, api, tallies, here, names, given, csrf, problem);
  }

  /** Whether it holds for some nodes or objects at least. */
  public boolean may(Permission permission) {
    return caller.hasSome(permission);
  }

  public boolean isPost() {
    return request.method().equals("POST");
  }

  public String name(String part) {
    return requireNonNull(names.get(part), part);
  }

  /** A field or a parameter as it was typed, or empty. A browser sends each line break as CRLF. */
  public String typed(String name) {
    return given.text(name).or(() -> request.params().text(name)).orElse("").replace("\r\n", "\n");
  }

  /** The same, without white space at its ends. */
  public String text(String name) {
    return typed(name).strip();
  }

  public List<String> all(String name) {
    return given.all(name).stream().map(String::strip).filter(each -> !each.isEmpty()).toList();
  }

  /** An endpoint's address with those of this visit's parameters that are named. */
  public Url passing(Url endpoint, String... parameters) {
    Url url = endpoint;
    for (String name : parameters) {
      url = url.withAll(name, all(name));
    }
    return url;
  }

  /** The page of an endpoint's list that this visit is at, for {@code Table.paged}. */
  public JsonNode page(Url list) {
    return api.get(pageOf(list));
  }

  public Url pageOf(Url list) {
    return list.with("limit", ROWS).with("cursor", text("cursor"));
  }

  /** For an endpoint that reads every node. In a large fleet the answer may be seconds old. */
  public JsonNode tally(Url endpoint) {
    return tallies.get(caller, endpoint, () -> api.get(endpoint));
  }

  /** For a call that reads every node only to work out the rule of a limited grant. */
  public JsonNode tallyIfLimited(Url endpoint, Supplier<JsonNode> call) {
    return caller.has(NODES_READ) ? call.get() : tallies.get(caller, endpoint, call);
  }

  /** A page of a list across nodes, which is a {@link #tally} if a rule or a filter slows it. */
  public JsonNode pageOfFleet(Url list, String... slowFilters) {
    Url page = pageOf(list);
    return Stream.of(slowFilters).anyMatch(name -> !text(name).isEmpty())
        ? tally(page)
        : tallyIfLimited(page, () -> api.get(page));
  }

  /**
   * Sends the posted form to an endpoint. Each field that is named as one of the endpoint's, and is
   * not blank, is read as the command line would read it. {@link #VERSION} goes as If-Match.
   */
  public JsonNode submit(String method, Url endpoint) {
    return api.send(method, endpoint, body(method, endpoint), text(VERSION));
  }

  /** What {@link #submit} would send, for a page that has more to add. */
  public ObjectNode body(String method, Url endpoint) {
    ObjectNode body = Json.MAPPER.createObjectNode();
    for (Slot slot : api.fieldsOf(method, endpoint)) {
      List<String> values = slot.secret() ? given.all(slot.name()) : all(slot.name());
      if (values.stream().anyMatch(value -> !value.isEmpty())) {
        List<String> texts = values.stream().map(value -> value.replace("\r\n", "\n")).toList();
        body.set(slot.name(), Binder.fromText(slot, texts));
      }
    }
    return body;
  }
}
