package flyloft.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Versioned;
import java.util.List;

/**
 * One operation of the API, and of the CLI.
 *
 * @param <S> the services that its handler works with
 * @param output the record that it gives, or that its list holds
 */
public record Endpoint<S>(
    Route route, Shape shape, Class<?> input, Class<?> output, Handler<S, JsonNode, ?> handler) {

  private static final ObjectMapper OUTPUT =
      Json.MAPPER
          .copy()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .configure(EnumFeature.WRITE_ENUMS_TO_LOWERCASE, true);

  /** What a success looks like. */
  public enum Shape {
    ONE,
    CREATED,
    LIST,
    NONE,
    RAW
  }

  /** An endpoint's work. It catches nothing: a Problem becomes the answer. */
  public interface Handler<S, I, O> {
    O handle(S services, Call call, I input);
  }

  static <S, I> Endpoint<S> of(
      Route route, Shape shape, Class<I> input, Class<?> output, Handler<S, I, ?> handler) {
    return new Endpoint<>(
        route,
        shape,
        input,
        output,
        (services, call, json) -> handler.handle(services, call, Binder.bind(input, json)));
  }

  /** Gives a record, a page of them, or a response, as its shape says. */
  public Object run(S services, Call call, JsonNode json) {
    route.admit(call.caller());
    return handler.handle(services, call, json);
  }

  public boolean isVersioned() {
    return Versioned.class.isAssignableFrom(output);
  }

  public boolean hasOutput() {
    return shape != Shape.NONE && shape != Shape.RAW;
  }

  /** Reads a list of the output's fields, with commas. Empty means all. */
  public List<String> fields(String wanted) {
    List<String> all = Slot.of(output).stream().map(Slot::name).toList();
    List<String> chosen = wanted.isBlank() ? all : List.of(wanted.strip().split("\\s*,\\s*", -1));
    for (String name : chosen) {
      if (!all.contains(name)) {
        throw Problem.invalid("There is no field '%.100s'; there are %s".formatted(name, all));
      }
    }
    return chosen;
  }

  /** One record of the output. */
  public static ObjectNode render(Object record, List<String> fields) {
    JsonNode whole = OUTPUT.valueToTree(record);
    ObjectNode chosen = OUTPUT.createObjectNode();
    fields.forEach(name -> chosen.set(name, whole.get(name)));
    return chosen;
  }
}
