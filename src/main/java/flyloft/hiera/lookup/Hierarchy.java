package flyloft.hiera.lookup;

import flyloft.hiera.Datum;
import flyloft.hiera.Entry;
import flyloft.hiera.Level;
import flyloft.hiera.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot as one node sees it.
 *
 * @param names what each of the snapshot's levels expands to
 */
record Hierarchy(Snapshot snapshot, List<String> names) {
  static final String OPTIONS = "lookup_options";
  static final Pattern INTERPOLATION = Pattern.compile("%\\{([^}]*)}");
  private static final Pattern SLASHES = Pattern.compile("//+");

  /** What stands between the braces in the levels' templates, each once. */
  static List<String> expressions(Snapshot snapshot) {
    return snapshot.levels().stream()
        .flatMap(level -> INTERPOLATION.matcher(level.template()).results())
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }

  /** {@code variables} gives the text of each of the {@link #expressions}. */
  static Hierarchy of(Snapshot snapshot, UnaryOperator<String> variables) {
    List<String> names = new ArrayList<>();
    for (Level level : snapshot.levels()) {
      String name =
          INTERPOLATION
              .matcher(level.template())
              .replaceAll(match -> Matcher.quoteReplacement(variables.apply(match.group(1))));
      // As in a file's path, where a fact that is missing leaves two.
      names.add(SLASHES.matcher(name).replaceAll("/"));
    }
    return new Hierarchy(snapshot, names);
  }

  /** The values that a lookup with this merge uses, highest first. */
  List<Datum> found(String key, Merge merge) {
    Entry entry = snapshot.entry(key);
    List<Datum> found = new ArrayList<>();
    for (int at = 0; entry != null && at < names.size(); at++) {
      Datum datum = entry.data().get(names.get(at));
      if (datum != null && (found.isEmpty() || !merge.takesFirst())) {
        found.add(datum);
      }
    }
    return found;
  }

  @Nullable Answer answer(String key, Merge merge) {
    List<Datum> found = found(key, merge);
    return found.isEmpty() ? null : Answer.of(found, merge);
  }

  /** {@code module} is empty unless its hiera.yaml asks, and then may get only its own keys'. */
  @Nullable Answer options(String module) {
    List<Datum> found = found(OPTIONS, Merge.HASH);
    if (!snapshot.declaredOptions().isEmpty()) {
      found.add(0, new Datum("", OPTIONS, snapshot.declaredOptions()));
    }
    if (!module.isEmpty()) {
      found.replaceAll(datum -> within(module + "::", datum));
    }
    return found.isEmpty() ? null : Answer.of(found, Merge.HASH);
  }

  private static Datum within(String prefix, Datum datum) {
    if (!(datum.value() instanceof Map<?, ?> options)) {
      return datum;
    }
    Map<Object, @Nullable Object> own = new LinkedHashMap<>(options);
    own.keySet()
        .removeIf(key -> !key.toString().startsWith(prefix, isPattern(key.toString()) ? 1 : 0));
    return new Datum(datum.level(), OPTIONS, own);
  }

  /** Whether this key of lookup_options is a regular expression. */
  static boolean isPattern(String key) {
    return key.startsWith("^");
  }
}
