package flyloft.api;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.api.Endpoint.Handler;
import flyloft.api.Endpoint.Shape;
import flyloft.api.Paging.Page;
import flyloft.http.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The heading of an endpoint. None can be made without a permission.
 *
 * @param path under /flyloft/api/v1, or whole in an adapter; each {@code {name}} in it fills that
 *     field of the input
 * @param limitable whether a grant that is limited to some nodes or objects is enough
 * @param command the CLI's words, and in upper case the fields that are its arguments. One that
 *     ends in {@code _FILE} names a file that holds the field.
 */
public record Route(
    String method,
    String path,
    Permission permission,
    String summary,
    boolean limitable,
    String command) {

  /** The input of an endpoint that takes none. */
  public record Nothing() {}

  /** An endpoint's work, when it has no answer. */
  public interface Action<S, I> {
    void run(S services, Call call, I input);
  }

  /** {@code request} is like {@code GET /users/{name}}. */
  public static Route of(String request, Permission permission, String summary) {
    String[] parts = request.split(" ");
    return new Route(parts[0], parts[1], permission, summary, false, "");
  }

  /** Only for a handler that applies the limit itself, by {@code Caller.nodes}. */
  public Route applyingLimits() {
    return new Route(method, path, permission, summary, true, command);
  }

  public Route command(String usage) {
    return new Route(method, path, permission, summary, limitable, usage);
  }

  public <S, I extends Record, O extends Record> Endpoint<S> answers(
      Class<I> input, Class<O> output, Handler<S, I, O> handler) {
    return Endpoint.of(this, Shape.ONE, input, output, handler);
  }

  public <S, I extends Record, O extends Record> Endpoint<S> creates(
      Class<I> input, Class<O> output, Handler<S, I, O> handler) {
    return Endpoint.of(this, Shape.CREATED, input, output, handler);
  }

  public <S, I extends Record, O extends Record> Endpoint<S> lists(
      Class<I> input, Class<O> item, Handler<S, I, Page<O>> handler) {
    return Endpoint.of(this, Shape.LIST, input, item, handler);
  }

  public <S, I extends Record> Endpoint<S> does(Class<I> input, Action<S, I> action) {
    return Endpoint.of(
        this,
        Shape.NONE,
        input,
        Nothing.class,
        (services, call, given) -> {
          action.run(services, call, given);
          return new Nothing();
        });
  }

  /** For a redirect, or an answer that is no record. */
  public <S, I extends Record> Endpoint<S> responds(
      Class<I> input, Handler<S, I, Response> handler) {
    return Endpoint.of(this, Shape.RAW, input, Nothing.class, handler);
  }

  /** For an {@link Adapter}. */
  public Adapter.Operation adapts(Function<Adapter.Admitted, Response> handler) {
    return new Adapter.Operation(this, handler);
  }

  public List<String> segments() {
    return List.of(path.substring(1).split("/"));
  }

  /** Whether a request's path, unescaped and split, is this route's. */
  public boolean fits(List<String> given) {
    List<String> pattern = segments();
    return pattern.size() == given.size()
        && IntStream.range(0, pattern.size())
            .allMatch(
                at ->
                    pattern.get(at).startsWith("{")
                        ? !given.get(at).isEmpty()
                        : pattern.get(at).equals(given.get(at)));
  }

  /** What a path that fits has for each {@code {name}}. */
  public Map<String, String> names(List<String> given) {
    List<String> pattern = segments();
    Map<String, String> names = new HashMap<>();
    for (int at = 0; at < pattern.size(); at++) {
      String segment = pattern.get(at);
      if (segment.startsWith("{")) {
        names.put(segment.substring(1, segment.length() - 1), given.get(at));
      }
    }
    return names;
  }

  /** Refuses with 403. */
  public void admit(Caller caller) {
    if (limitable) {
      caller.requireSome(permission);
    } else {
      caller.require(permission);
    }
  }

  public boolean hasInPath(Slot slot) {
    return path.contains("{" + slot.name() + "}");
  }

  /** Otherwise the input is in the query string. */
  public boolean takesBody() {
    return !method.equals("GET") && !method.equals("DELETE");
  }
}
