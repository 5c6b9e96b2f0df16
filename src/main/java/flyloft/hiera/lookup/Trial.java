package flyloft.hiera.lookup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import flyloft.hiera.Datum;
import flyloft.hiera.Key;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.hiera.lookup.HieraExplanation.AskedLevel;
import flyloft.hiera.lookup.HieraExplanation.Outcome;
import flyloft.hiera.lookup.HieraExplanation.Part;
import flyloft.http.Problem;
import flyloft.rules.RegexCost;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One lookup without Puppet, and so in Flyloft's levels alone. No sensitive value leaves it. */
public final class Trial {
  static final String HIDDEN = "Sensitive [value redacted]";

  private final Snapshot snapshot;
  private final Consumer<String> requireReadable;
  private final Interpolation interpolation;
  private final Hierarchy hierarchy;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> underWay = new LinkedHashSet<>();
  private @Nullable Map<?, ?> options;

  /** {@code requireReadable} refuses a key, be it the one asked for or one that it refers to. */
  public Trial(Snapshot snapshot, Variables variables, Consumer<String> requireReadable) {
    this.snapshot = snapshot;
    this.requireReadable = requireReadable;
    interpolation = new Interpolation(variables, key -> lookup(DottedKey.parse(key), null));
    hierarchy = Hierarchy.of(snapshot, interpolation::variable);
  }

  /** Without {@code merge}, the key's options say how to merge. */
  public HieraExplanation explain(String text, @Nullable JsonNode merge) {
    DottedKey key = DottedKey.parse(text);
    requireReadable.accept(key.root());
    JsonNode used = merge == null ? TextNode.valueOf("first") : merge;
    Outcome outcome = Outcome.FAILS;
    JsonNode value = null;
    try {
      JsonNode own = mergeOf(key.root());
      used = merge == null ? own : merge;
      List<?> found = lookup(key, used);
      outcome = found.isEmpty() ? Outcome.ABSENT : Outcome.FOUND;
      value = found.isEmpty() ? null : Values.json(found.get(0));
    } catch (LeftToPuppet refusal) {
      notes.add("The merge fails, or only a compile can tell its result: " + refusal.getMessage());
    } catch (Problem problem) {
      if (problem.status() != 400) {
        throw problem;
      }
      notes.add(problem.getMessage());
    }
    for (String name : interpolation.unknown()) {
      notes.add("The variable '" + name + "' is unknown here, and counts as empty");
    }
    List<AskedLevel> steps = steps(snapshot.key(key.root()), Merge.of(used));
    return new HieraExplanation(text, outcome, value, used, steps, List.copyOf(notes));
  }

  private List<AskedLevel> steps(Key key, Merge merge) {
    List<Datum> used = hierarchy.found(key.name(), merge);
    List<AskedLevel> steps = new ArrayList<>();
    for (int at = 0; at < hierarchy.names().size(); at++) {
      String level = hierarchy.names().get(at);
      String template = snapshot.levels().get(at).template();
      Datum datum = snapshot.datum(level, key.name());
      if (datum == null) {
        steps.add(new AskedLevel(level, Part.ABSENT, null, template));
      } else {
        Part part = used.contains(datum) ? Part.USED : Part.OVERRIDDEN;
        steps.add(
            new AskedLevel(
                level, part, Values.json(isSensitive(key) ? HIDDEN : datum.value()), template));
      }
    }
    return steps;
  }

  /** Answers as {@link DottedKey#dig} does. */
  private List<?> lookup(DottedKey dotted, @Nullable JsonNode chosen) {
    String name = dotted.root();
    requireReadable.accept(name);
    Merge merge = Merge.of(chosen == null ? mergeOf(name) : chosen);
    List<Datum> found = name.equals(Hierarchy.OPTIONS) ? List.of() : hierarchy.found(name, merge);
    if (found.isEmpty()) {
      return List.of();
    }
    Key key = snapshot.key(name);
    if (key.deprecated() != null) {
      notes.add("The key '" + name + "' is deprecated: " + key.deprecated());
    }
    // It is not tried, as a refusal or a dotted key would tell of what it holds.
    if (isSensitive(key)) {
      return List.of(HIDDEN);
    }
    if (!underWay.add(name)) {
      throw Problem.invalid("The lookup leads back to itself: " + underWay);
    }
    Object value = merged(found, merge);
    underWay.remove(name);
    snapshot.check(name, value, found.stream().map(Datum::level).toList());
    Object conversion = optionsOf(name).get("convert_to");
    if (conversion != null) {
      notes.add("A compile converts '" + name + "' to " + conversion);
    }
    return dotted.dig(value);
  }

  private boolean isSensitive(Key key) {
    return key.sensitive()
        || String.valueOf(optionsOf(key.name()).get("convert_to")).contains("Sensitive");
  }

  private @Nullable Object merged(List<Datum> found, Merge merge) {
    Object value = merge.apply(found.stream().map(it -> interpolation.of(it.value())).toList());
    if (!merge.strategy().equals("unique")) {
      return value;
    }
    List<@Nullable Object> flat = new ArrayList<>();
    Merge.flatten(value, flat);
    return flat;
  }

  private JsonNode mergeOf(String name) {
    Object merge = optionsOf(name).get("merge");
    return Values.json(merge == null ? "first" : merge);
  }

  private Map<?, ?> optionsOf(String name) {
    Map<?, ?> all = options();
    if (all.get(name) instanceof Map<?, ?> own) {
      return own;
    }
    for (Map.Entry<?, ?> entry : all.entrySet()) {
      if (matches(String.valueOf(entry.getKey()), name)) {
        return entry.getValue() instanceof Map<?, ?> its ? its : Map.of();
      }
    }
    return Map.of();
  }

  private Map<?, ?> options() {
    if (options == null) {
      // Lookups that the options themselves make get none.
      options = Map.of();
      Answer answer = hierarchy.options("");
      if (answer != null) {
        List<?> values = answer.values().stream().map(interpolation::of).toList();
        options = Merge.HASH.apply(values) instanceof Map<?, ?> all ? all : Map.of();
      }
    }
    return options;
  }

  private boolean matches(String pattern, String name) {
    if (!Hierarchy.isPattern(pattern)) {
      return false;
    }
    try {
      if (RegexCost.of(pattern) <= RegexCost.MOST) {
        return Pattern.compile(pattern).matcher(name).find();
      }
      notes.add("A pattern in lookup_options is too large to try here");
    } catch (PatternSyntaxException onlyRubys) {
      notes.add("Only Puppet can read a pattern in lookup_options: " + onlyRubys.getDescription());
    }
    return false;
  }
}
