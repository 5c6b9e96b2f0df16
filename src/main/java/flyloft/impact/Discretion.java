package flyloft.impact;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.hiera.Datum;
import flyloft.hiera.Edit;
import flyloft.hiera.Entry;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.http.Problem;
import java.util.regex.Pattern;

/** Keeps a proposal, which leaves no history, from being a way to find out secrets. */
public final class Discretion {
  private static final Pattern READS_OTHER_DATA =
      Pattern.compile(
          "%\\{(?!(::)?(facts|trusted)\\.[\\w.]+\\}|literal\\(\\\\?[\"']%\\\\?[\"']\\)\\})");

  private Discretion() {}

  /** A value such as {@code %{lookup('db::password')}} would carry another into a diff. */
  public static void requireToInterpolate(Caller caller, JsonNode proposed) {
    if (READS_OTHER_DATA.matcher(proposed.toString()).find()
        && !caller.has(Permission.ACCESS_WRITE)) {
      throw new Problem(
          403,
          "A proposed value may interpolate only facts and trusted, unless you have the permission "
              + Permission.ACCESS_WRITE);
    }
  }

  /**
   * A right guess at a sensitive value is tried as a wrong one, or no change would give it away.
   */
  public static Edit withoutRightGuess(Edit edit, Snapshot saved) {
    if (!(edit.item() instanceof Datum datum) || !saved.key(datum.key()).sensitive()) {
      return edit;
    }
    Entry entry = saved.entry(datum.key());
    String guess = Values.text(datum.value());
    boolean right =
        entry != null
            && entry.data().values().stream().anyMatch(it -> Values.text(it.value()).equals(guess));
    return right
        ? Edit.put(
            new Datum(datum.level(), datum.key(), Values.of(altered(Values.json(datum.value())))))
        : edit;
  }

  private static JsonNode altered(JsonNode value) {
    if (value instanceof ObjectNode hash) {
      ObjectNode copy = hash.objectNode();
      hash.forEachEntry(
          (key, inner) -> copy.set(key, key.equals("__ptype") ? inner : altered(inner)));
      return copy;
    } else if (value instanceof ArrayNode list) {
      return list.arrayNode().addAll(list.valueStream().map(Discretion::altered).toList());
    } else if (value.isIntegralNumber()) {
      return Values.json(Values.integer(value.bigIntegerValue().flipBit(0)));
    }
    return value.isTextual() ? TextNode.valueOf(value.textValue() + "0") : value;
  }
}
