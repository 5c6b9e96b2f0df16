package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.secrets.Redactor;
import org.jspecify.annotations.Nullable;

/** What groups and external data both do with the JSON that people give them. */
final class Documents {
  private static final int MAX_DEPTH = 50;

  private Documents() {}

  /** Objects are merged for so many levels, within which a null removes its key. */
  static ObjectNode merged(JsonNode base, JsonNode delta, int levels) {
    ObjectNode merged = Json.MAPPER.createObjectNode();
    base.forEachEntry(merged::set);
    delta.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            merged.remove(key);
          } else {
            boolean deeper = levels > 1 && value.isObject();
            merged.set(key, deeper ? merged(base.path(key), value, levels - 1) : value);
          }
        });
    return merged;
  }

  /** In the form that a catalog gives such a value. */
  static JsonNode sensitive(JsonNode value) {
    return Json.MAPPER.createObjectNode().put("__ptype", "Sensitive").set("__pvalue", value);
  }

  static boolean isSensitive(JsonNode value) {
    return value.path("__ptype").asText().equals("Sensitive")
        && value.has("__pvalue")
        && value.size() == 2;
  }

  /** Refuses what Puppet could not be given as it is. */
  static void check(JsonNode value, String what, boolean maySensitive) {
    check(value, what, maySensitive, 0);
  }

  private static void check(JsonNode value, String what, boolean maySensitive, int depth) {
    require(depth <= MAX_DEPTH, what, "is nested more than " + MAX_DEPTH + " deep");
    require(
        !value.isNumber()
            || (value.isIntegralNumber()
                ? value.canConvertToLong()
                : Double.isFinite(value.doubleValue())),
        what,
        "holds a number that is too large for Puppet");
    require(
        Json.isStorable(value.asText())
            && value.propertyStream().allMatch(entry -> Json.isStorable(entry.getKey())),
        what,
        "must be valid Unicode without NUL");
    require(
        !value.has("__ptype") || (maySensitive && isSensitive(value)),
        what,
        maySensitive
            ? "may use __ptype only as in {\"__ptype\": \"Sensitive\", \"__pvalue\": ...}"
            : "cannot hold the key __ptype");
    value.forEach(inner -> check(inner, what, maySensitive, depth + 1));
  }

  /** A value that is sent back just as it was shown keeps its secrets. */
  static JsonNode unredacted(
      JsonNode sent, @Nullable JsonNode stored, Redactor redactor, String what) {
    if (sent.equals(stored) || !sent.toString().contains(Redactor.MARKER)) {
      return sent;
    }
    if (stored == null || !redactor.data(stored).equals(sent)) {
      throw Problem.invalid(what + " holds " + Redactor.MARKER + ": give its real value");
    }
    return stored;
  }

  private static void require(boolean holds, String what, String fault) {
    if (!holds) {
      throw Problem.invalid("%.300s %s".formatted(what, fault));
    }
  }
}
