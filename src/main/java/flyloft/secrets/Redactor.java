package flyloft.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The one way by which facts, resources and reports reach Postgres: as a copy that people may
 * query, without secrets, Sensitive values and the characters that Postgres cannot hold.
 */
public final class Redactor {
  /** No shorter text is taken for a secret. */
  public static final int SHORTEST = Fitness.SHORTEST;

  public static final String MARKER = "[redacted]";

  /** Knows no secret. Its copies are what a compile's queries get. */
  public static final Redactor NONE = new Redactor(List.of());

  private static final int REPLACEMENT = 0xFFFD;

  /** The fields of a record that hold whatever a manifest says. */
  private static final Set<String> DATA =
      Set.of(
          "parameters",
          "old_value",
          "new_value",
          "previous_value",
          "desired_value",
          "historical_value");

  /** Those that identify, date or classify it. No secret may make a record unreadable. */
  private static final Set<String> KEPT =
      Set.of(
          """
          certname host environment producer server_used job_id transaction_uuid catalog_uuid
          time timestamp producer_timestamp start_time end_time
          type resource_type source_type target_type relationship
          status cached_catalog_status level category"""
              .split("\\s"));

  /** What a certificate says, on which access rules rely. */
  private static final Set<String> CERTIFIED =
      Set.of("authenticated", "certname", "domain", "hostname", "extensions");

  private final List<Patterns> patterns;

  Redactor(List<Patterns> patterns) {
    this.patterns = patterns.stream().filter(some -> !some.isEmpty()).toList();
  }

  /** For these secrets alone, as if an operator had registered them. */
  public static Redactor of(Collection<String> values) {
    return new Redactor(List.of(patterns(values.stream().map(Fitness::normalised), false)));
  }

  static Patterns patterns(Stream<String> secrets, boolean learned) {
    return new Patterns(secrets.flatMap(secret -> Spellings.of(secret, learned).stream()));
  }

  public Redactor and(Redactor other) {
    return new Redactor(Stream.concat(patterns.stream(), other.patterns.stream()).toList());
  }

  /** Also for these values, as if a compile had had them learned. */
  public Redactor andLearned(Collection<String> values) {
    return and(
        new Redactor(List.of(patterns(values.stream().flatMap(Fitness::worthLearning), true))));
  }

  /** Whether it knows no secret. */
  public boolean isEmpty() {
    return patterns.isEmpty();
  }

  /** Matches that overlap or touch become one marker. */
  public String text(String original) {
    String text = storable(original);
    if (isEmpty() || text.length() < Fitness.SHORTEST) {
      return text;
    }
    BitSet found = find(text);
    return found.isEmpty() ? text : masked(text, found, false);
  }

  BitSet find(String text) {
    BitSet found = new BitSet(0);
    patterns.forEach(some -> some.mark(text, found));
    return found;
  }

  int undecidedFrom(String text) {
    return patterns.stream().mapToInt(some -> some.undecidedFrom(text)).min().orElse(text.length());
  }

  /** {@code afterMarker} says that the text follows one, which a match at its start extends. */
  static String masked(String text, BitSet found, boolean afterMarker) {
    StringBuilder masked = new StringBuilder();
    int done = 0;
    for (int start = found.nextSetBit(0); start >= 0; start = found.nextSetBit(done)) {
      masked.append(text, done, start).append(start == 0 && afterMarker ? "" : MARKER);
      done = found.nextClearBit(start);
    }
    return masked.append(text, done, text.length()).toString();
  }

  /** Replaces NUL and unpaired surrogates. */
  static String storable(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) == 0 || Character.isSurrogate(text.charAt(at))) {
        int[] points = text.codePoints().map(Redactor::storable).toArray();
        return new String(points, 0, points.length);
      }
    }
    return text;
  }

  private static int storable(int point) {
    return point == 0 || Character.getType(point) == Character.SURROGATE ? REPLACEMENT : point;
  }

  /** Keys that become equal are numbered, so that no entry is lost. */
  public String key(String key, Predicate<String> taken) {
    String redacted = text(key);
    String free = redacted;
    for (int number = 2; taken.test(free); number++) {
      free = redacted + " (" + number + ")";
    }
    return free;
  }

  /** A deep copy of any data, in which keys and numbers count too. */
  public JsonNode data(JsonNode value) {
    if (isSensitive(value)) {
      return TextNode.valueOf(MARKER);
    } else if (value instanceof ObjectNode object) {
      return entries(object, this::data);
    } else if (value instanceof ArrayNode array) {
      return elements(array, this::data);
    } else if (value.isNumber() && !isEmpty()) {
      String digits = text(value.asText());
      return digits.contains(MARKER) ? TextNode.valueOf(digits) : value;
    }
    return value.isTextual() ? TextNode.valueOf(text(value.textValue())) : value;
  }

  /** A deep copy of a node's facts, with as many entries and in their order. */
  public ObjectNode facts(ObjectNode facts) {
    ObjectNode copy = entries(facts, this::data);
    if (facts.get("trusted") instanceof ObjectNode trusted) {
      ObjectNode kept = copy.putObject("trusted");
      trusted.forEachEntry(
          (name, value) -> {
            Redactor redactor = CERTIFIED.contains(name) ? NONE : this;
            kept.set(redactor.key(name, kept::has), redactor.data(value));
          });
    }
    return copy;
  }

  /** A deep copy of a resource, a report or the like, whose field names and numbers stay. */
  public JsonNode record(JsonNode value) {
    if (value instanceof ArrayNode array) {
      return elements(array, this::record);
    }
    if (!(value instanceof ObjectNode object) || isSensitive(value)) {
      return value.isNumber() ? value : data(value);
    }
    ObjectNode copy = object.objectNode();
    object.forEachEntry((name, inner) -> copy.set(storable(name), field(name, inner)));
    return withoutSensitiveParameters(copy);
  }

  private JsonNode field(String name, JsonNode value) {
    if (DATA.contains(name)) {
      return data(value);
    } else if (KEPT.contains(name) && value.isValueNode()) {
      return NONE.data(value);
    } else if (name.equals("tags") && value instanceof ArrayNode tags) {
      return elements(tags, this::tag);
    } else if (name.equals("resource_statuses") && value instanceof ObjectNode byReference) {
      return entries(byReference, this::record);
    }
    return record(value);
  }

  // A tag cannot hold brackets.
  private JsonNode tag(JsonNode tag) {
    JsonNode copy = data(tag);
    return copy.equals(tag) ? tag : TextNode.valueOf(copy.asText().replace(MARKER, "redacted"));
  }

  private static boolean isSensitive(JsonNode value) {
    return value.path("__ptype").asText().equals("Sensitive");
  }

  private ObjectNode entries(ObjectNode object, UnaryOperator<JsonNode> redact) {
    ObjectNode copy = object.objectNode();
    object.forEachEntry((name, value) -> copy.set(key(name, copy::has), redact.apply(value)));
    return withoutSensitiveParameters(copy);
  }

  // A resource sends a parameter that is Sensitive as a whole in the clear, and names it here.
  private static ObjectNode withoutSensitiveParameters(ObjectNode copy) {
    if (copy.get("parameters") instanceof ObjectNode parameters) {
      copy.path("sensitive_parameters").forEach(name -> parameters.put(name.asText(), MARKER));
    }
    return copy;
  }

  private static ArrayNode elements(ArrayNode array, UnaryOperator<JsonNode> redact) {
    ArrayNode copy = array.arrayNode(array.size());
    array.forEach(element -> copy.add(redact.apply(element)));
    return copy;
  }
}
