package flyloft.hiera;

import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks a change as a whole, by the state that it leads to, and only as far as it reaches. */
final class Review {
  private static final Comparator<Datum> IN_ORDER =
      Comparator.comparing(Datum::key).thenComparing(Datum::level);

  private final Snapshot before;
  private final Snapshot after;
  private final List<Edit> edits;
  private final List<Datum> written = new ArrayList<>();

  private Review(Snapshot before, List<Edit> edits) {
    this.before = before;
    this.edits = edits;
    after = before.with(edits);
  }

  /** Returns the state after the edits, or refuses them. */
  static Snapshot of(Snapshot before, List<Edit> edits) {
    Review review = new Review(before, edits);
    Faults.refuse("This cannot be saved", review.unfitItems());
    Faults.refuse("No level would lead to these values", review.strays());
    Faults.refuse("Remove or replace these values first, or they would be shown", review.exposed());
    Faults.refuse("Data would not fit its model", review.misfits());
    return review.after;
  }

  private List<String> unfitItems() {
    List<String> faults = new ArrayList<>();
    for (Edit edit : edits) {
      Item item = edit.item();
      try {
        if (item != null) {
          Rules.check(item);
        }
        if (item instanceof Key key && key.model() != null) {
          Object unused = after.models().checker(key.model());
        } else if (item instanceof Datum datum) {
          written.add(datum);
        }
      } catch (Problem problem) {
        faults.add("%.500s: %s".formatted(edit.address(), problem.getMessage()));
      }
    }
    return faults;
  }

  private List<String> strays() {
    List<String> names = after.levels().stream().map(Level::template).toList();
    boolean levelGone = !before.levels().stream().map(Level::template).allMatch(names::contains);
    Collection<Datum> affected =
        levelGone
            ? after.entries().stream().flatMap(entry -> entry.data().values().stream()).toList()
            : written;
    Templates templates = new Templates(names);
    Map<String, Boolean> reached = new HashMap<>();
    return affected.stream()
        .filter(datum -> !reached.computeIfAbsent(datum.level(), templates::canGive))
        .sorted(IN_ORDER)
        .map(Datum::toString)
        .toList();
  }

  private List<String> exposed() {
    Set<Address> touched = edits.stream().map(Edit::address).collect(Collectors.toSet());
    return redeclared().stream()
        .filter(key -> before.key(key).sensitive() && !after.key(key).sensitive())
        .flatMap(key -> dataOf(key).stream())
        .filter(datum -> !touched.contains(datum.address()))
        .map(Datum::toString)
        .toList();
  }

  private List<String> misfits() {
    Set<String> rechecked = redeclared();
    if (edits.stream().anyMatch(edit -> edit.address().key().equals(Merging.LOOKUP_OPTIONS))) {
      after.entries().forEach(entry -> rechecked.add(entry.key().name()));
    }
    rechecked.removeIf(key -> after.key(key).model() == null);
    Set<Datum> due = new TreeSet<>(IN_ORDER);
    due.addAll(written);
    rechecked.forEach(key -> due.addAll(dataOf(key)));
    Merging merging = new Merging(after);
    List<String> faults = new ArrayList<>();
    for (Datum datum : due) {
      Entry entry = after.entry(datum.key());
      if (entry != null && entry.key().model() != null) {
        faults.addAll(
            new Conformance(after.models(), entry).faults(datum, merging.optionsOf(datum.key())));
      }
    }
    return faults;
  }

  private Set<String> redeclared() {
    return edits.stream()
        .map(Edit::address)
        .filter(address -> address.kind() == Address.Kind.KEY)
        .map(Address::key)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<Datum> dataOf(String key) {
    Entry entry = after.entry(key);
    return entry == null ? List.of() : entry.data().values().stream().sorted(IN_ORDER).toList();
  }
}
