package flyloft.hiera.lookup;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one compile asked, as rows of text for its trace. The nodes of a role differ only in the
 * first kind of row, so they can share the others:
 *
 * <pre>
 * scope, NUMBER, EXPRESSION, TEXT, ...    what the levels' variables held
 * keys, NUMBER, MERGE, KEY, ...           lookups in that scope, whether found or not
 * options, NUMBER, MODULE                 lookup_options, fetched in that scope
 * options-of, KEY, ...                    every key that was looked up, whichever tier answered
 * </pre>
 */
public final class Questions {
  static final String SCOPE = "scope";
  static final String KEYS = "keys";
  static final String OPTIONS = "options";
  static final String OPTIONS_OF = "options-of";

  private final List<List<String>> scopes = new ArrayList<>();
  private final Map<List<String>, Set<String>> keys = new LinkedHashMap<>();
  private final Set<List<String>> options = new LinkedHashSet<>();
  private final Set<String> optionsOf = new LinkedHashSet<>();

  Questions() {}

  void scope(int number, Map<String, String> variables) {
    List<String> row = new ArrayList<>(List.of(SCOPE, Integer.toString(number)));
    variables.forEach((expression, text) -> row.addAll(List.of(expression, text)));
    scopes.add(row);
  }

  void key(int scope, String merge, String key) {
    List<String> heading = List.of(KEYS, Integer.toString(scope), merge);
    keys.computeIfAbsent(heading, unused -> new LinkedHashSet<>()).add(key);
  }

  void options(int scope, String module) {
    options.add(List.of(OPTIONS, Integer.toString(scope), module));
  }

  void optionsOf(String key) {
    optionsOf.add(key);
  }

  List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>(scopes);
    keys.forEach(
        (heading, its) -> rows.add(Stream.concat(heading.stream(), its.stream()).toList()));
    rows.addAll(options);
    rows.add(Stream.concat(Stream.of(OPTIONS_OF), optionsOf.stream()).toList());
    return rows;
  }

  static List<List<String>> ofKind(String kind, List<List<String>> rows) {
    return rows.stream().filter(row -> row.get(0).equals(kind)).toList();
  }

  static Map<String, String> variables(List<String> scopeRow) {
    Map<String, String> variables = new HashMap<>();
    for (int at = 2; at < scopeRow.size(); at += 2) {
      variables.put(scopeRow.get(at), scopeRow.get(at + 1));
    }
    return variables;
  }

  static List<String> optionsOf(List<List<String>> rows) {
    return ofKind(OPTIONS_OF, rows).stream().flatMap(row -> row.stream().skip(1)).toList();
  }

  /** What each expression of the levels held, the last time that it held anything. */
  public static Map<String, String> lastVariables(List<List<String>> rows) {
    Map<String, String> last = new HashMap<>();
    for (List<String> row : ofKind(SCOPE, rows)) {
      variables(row)
          .forEach((name, text) -> last.merge(name, text, (old, now) -> now.isEmpty() ? old : now));
    }
    return last;
  }

  /** For each key, the rows that ask only about it. Its answer has changed if theirs have. */
  public static Map<String, List<List<String>>> byKey(List<List<String>> rows) {
    List<List<String>> shared = new ArrayList<>(ofKind(SCOPE, rows));
    shared.addAll(ofKind(OPTIONS, rows));
    Map<String, List<List<String>>> byKey = new LinkedHashMap<>();
    for (List<String> row : rows) {
      int first =
          switch (row.get(0)) {
            case KEYS -> 3;
            case OPTIONS_OF -> 1;
            default -> row.size();
          };
      for (String key : row.subList(first, row.size())) {
        byKey
            .computeIfAbsent(key, unused -> new ArrayList<>(shared))
            .add(Stream.concat(row.stream().limit(first), Stream.of(key)).toList());
      }
    }
    return byKey;
  }
}
