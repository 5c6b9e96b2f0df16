package flyloft.adapters.stagehand;

import static flyloft.access.Permission.HIERA_READ;
import static flyloft.hiera.Merging.LOOKUP_OPTIONS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.access.Caller;
import flyloft.api.Adapter.Admitted;
import flyloft.classify.Content;
import flyloft.endpoints.Services;
import flyloft.hiera.Datum;
import flyloft.hiera.Entry;
import flyloft.hiera.KeyAccess;
import flyloft.hiera.Merging;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.secrets.Redactor;
import java.util.Map;
import java.util.TreeMap;

/** One of Hiera's levels, as a YAML file at its path would have it. */
record HieraData(Services services, StagehandSettings settings, NodeData nodes) {
  private static final String OF_A_NODE = "nodes/";

  /** Only a lookup of this very key fails on it. */
  private static final JsonNode WITHHELD =
      TextNode.valueOf("%{" + NodeData.WITHHELD + "('see flyloft.stagehand.reveal-to')}");

  private record Row(String level, String key, JsonNode value) {}

  Response level(Admitted call) {
    if (!services.settings().flag("hiera.enabled")) {
      throw new Problem(403, "Hiera is switched off (flyloft.hiera.enabled)");
    }
    String level =
        call.request()
            .params()
            .text("level")
            .filter(Json::isStorable)
            .orElseThrow(() -> Problem.invalid("Give 'level', such as common"))
            .replaceAll("//+", "/");
    Caller caller = call.caller();
    Snapshot snapshot = services.hiera().snapshots().current();
    Map<String, JsonNode> values = new TreeMap<>();
    for (Entry entry : snapshot.entries()) {
      Datum datum = entry.data().get(level);
      if (datum != null) {
        values.put(datum.key(), Values.json(datum.value()));
      }
    }
    if (level.startsWith(OF_A_NODE)) {
      nodes.configData(caller, level.substring(OF_A_NODE.length())).forEachEntry(values::put);
    }
    values.keySet().removeIf(key -> !KeyAccess.has(caller, HIERA_READ, key));
    if (!values.isEmpty() || level.equals("common")) {
      addOptions(values, snapshot, caller);
    }
    Redactor redactor = services.inventory().secrets().current().redactor();
    values.replaceAll(
        (key, value) -> {
          if (settings.reveals(caller)) {
            return NodeData.unwrapped(value);
          }
          JsonNode shown = redactor.data(value);
          boolean harmless = shown.equals(value) && !snapshot.key(key).sensitive();
          return harmless || key.equals(LOOKUP_OPTIONS) ? shown : WITHHELD;
        });
    return Response.json(
        200,
        values.entrySet().stream()
            .map(one -> new Row(level, one.getKey(), one.getValue()))
            .toList());
  }

  // Each level has all that are declared, as a declaration beats any level's own lookup_options.
  private static void addOptions(Map<String, JsonNode> values, Snapshot snapshot, Caller caller) {
    ObjectNode options =
        values.get(LOOKUP_OPTIONS) instanceof ObjectNode own ? own : Json.MAPPER.createObjectNode();
    new Merging(snapshot)
        .forStockPuppet()
        .forEach(
            (key, its) -> {
              if (KeyAccess.has(caller, HIERA_READ, key)) {
                options.set(key, Values.json(its));
              }
            });
    values.forEach(
        (key, value) -> {
          if (Content.isSensitive(value)) {
            options.withObjectProperty(key).put("convert_to", "Sensitive");
          }
        });
    if (!options.isEmpty()) {
      values.put(LOOKUP_OPTIONS, options);
    }
  }
}
