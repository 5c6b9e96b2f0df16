package flyloft.impact;

import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.impact.Finding.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Writes down what one analysis finds, each finding once, and within a limit of size. */
final class Results {
  private static final int MOST_PER_NODE = 500;
  private static final int LARGEST = 16 << 20;

  private final Database database;
  private final ResultStore store;
  private final Map<Finding, Integer> numbers = new HashMap<>();
  private long size;

  Results(Database database, ResultStore store) {
    this.database = database;
    this.store = store;
  }

  /** Replaces what was said of the node. Its outcome holds, even where findings are left out. */
  synchronized void conclude(int node, Outcome outcome, int compiles, List<Finding> findings) {
    Set<Integer> kept = new TreeSet<>();
    for (Finding finding : findings) {
      boolean fits =
          kept.size() < MOST_PER_NODE && (size < LARGEST || numbers.containsKey(finding));
      kept.add(
          numberOf(fits ? finding : Finding.of(Kind.NOTE, "some findings are left out for size")));
    }
    database.run(db -> store.conclude(db, node, outcome, compiles, kept));
  }

  private int numberOf(Finding finding) {
    Integer known = numbers.get(finding);
    if (known != null) {
      return known;
    }
    int number = numbers.size();
    byte[] json = Json.write(finding);
    database.run(db -> store.addFinding(db, number, json));
    numbers.put(finding, number);
    size += json.length;
    return number;
  }
}
