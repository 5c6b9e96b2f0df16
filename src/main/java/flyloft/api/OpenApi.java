package flyloft.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Permission;
import flyloft.api.Endpoint.Shape;
import flyloft.http.Json;
import java.util.List;
import java.util.Locale;

/** The OpenAPI 3.1 document of a table of endpoints. */
public final class OpenApi {
  private static final String JSON = "application/json";

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  public static ObjectNode of(List<? extends Endpoint<?>> endpoints) {
    OpenApi writer = new OpenApi();
    ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.1.0");
    document.putObject("info").put("title", "Flyloft").put("version", "1");
    document.putArray("servers").addObject().put("url", Api.ROOT);
    ArrayNode security = document.putArray("security");
    security.addObject().putArray("token");
    security.addObject().putArray("certificate");
    ObjectNode paths = document.putObject("paths");
    for (Endpoint<?> endpoint : endpoints) {
      Route route = endpoint.route();
      writer.describe(
          endpoint,
          paths
              .withObjectProperty(route.path())
              .putObject(route.method().toLowerCase(Locale.ROOT)));
    }
    ObjectNode components = document.putObject("components");
    ObjectNode schemes = components.putObject("securitySchemes");
    schemes.putObject("token").put("type", "http").put("scheme", "bearer");
    schemes.putObject("certificate").put("type", "mutualTLS");
    components.set("schemas", writer.schemas.named());
    return document;
  }

  private void describe(Endpoint<?> endpoint, ObjectNode operation) {
    Route route = endpoint.route();
    String id = route.method() + route.path().replace("{", "by/");
    operation.put(
        "operationId", id.toLowerCase(Locale.ROOT).replace("}", "").replaceAll("\\W", "_"));
    operation.put("summary", route.summary()).putArray("tags").add(route.segments().get(0));
    operation.put("x-permission", route.permission().toString());
    if (route.permission() == Permission.ANYONE) {
      operation.putArray("security");
    }
    addInput(endpoint, operation);
    ObjectNode responses = operation.putObject("responses");
    addSuccess(endpoint, responses);
    content(
            responses.putObject("default").put("description", "A refusal."),
            ProblemDetails.MEDIA_TYPE)
        .set("schema", schemas.of(ProblemDetails.class));
  }

  private void addInput(Endpoint<?> endpoint, ObjectNode operation) {
    Route route = endpoint.route();
    ArrayNode parameters = operation.putArray("parameters");
    List<Slot> slots = Slot.of(endpoint.input());
    for (Slot slot : slots) {
      if (route.hasInPath(slot) || !route.takesBody()) {
        add(parameters, route.hasInPath(slot) ? "path" : "query", slot);
      }
    }
    if (endpoint.shape() == Shape.LIST) {
      String limit =
          "Items in a page: %d unless given, %d at most.".formatted(Paging.USUAL, Paging.MOST);
      add(parameters, "query", new Slot("limit", int.class, true, limit, false));
      add(parameters, "query", text("cursor", true, "The 'next' of the page before."));
    }
    if (endpoint.hasOutput()) {
      add(parameters, "query", text("fields", true, "The fields to give, with commas."));
    }
    boolean changes =
        endpoint.isVersioned()
            && !route.method().equals("GET")
            && endpoint.shape() != Shape.CREATED;
    if (changes || route.method().equals("DELETE")) {
      boolean optional = !route.method().equals("PATCH");
      add(parameters, "header", text("If-Match", optional, "The ETag that you read, or *."));
    }
    List<Slot> inBody = slots.stream().filter(slot -> !route.hasInPath(slot)).toList();
    if (route.takesBody() && !inBody.isEmpty()) {
      boolean required = !inBody.stream().allMatch(Slot::optional);
      content(operation.putObject("requestBody").put("required", required), JSON)
          .set("schema", schemas.body(inBody));
    }
  }

  private static Slot text(String name, boolean optional, String doc) {
    return new Slot(name, String.class, optional, doc, false);
  }

  private void add(ArrayNode parameters, String place, Slot slot) {
    ObjectNode parameter = parameters.addObject().put("name", slot.name()).put("in", place);
    parameter.put("required", !slot.optional()).put("description", slot.doc());
    parameter.set("schema", schemas.of(slot.type()));
  }

  private void addSuccess(Endpoint<?> endpoint, ObjectNode responses) {
    String status =
        switch (endpoint.shape()) {
          case ONE, LIST -> "200";
          case CREATED -> "201";
          case NONE -> "204";
          case RAW -> "2XX";
        };
    ObjectNode success = responses.putObject(status).put("description", "Done.");
    if (endpoint.shape() == Shape.RAW) {
      responses.putObject("3XX").put("description", "Go on at Location.");
    } else if (endpoint.shape() == Shape.LIST) {
      ObjectNode page = schemas.object(List.of(text("next", true, "The next page's cursor.")));
      page.withObject("/properties/items")
          .put("type", "array")
          .set("items", schemas.of(endpoint.output()));
      content(success, JSON).set("schema", page);
    } else if (endpoint.hasOutput()) {
      content(success, JSON).set("schema", schemas.of(endpoint.output()));
      if (endpoint.isVersioned()) {
        success.withObject("/headers/ETag/schema").put("type", "string");
      }
    }
  }

  private static ObjectNode content(ObjectNode owner, String mediaType) {
    return owner.putObject("content").putObject(mediaType);
  }
}
