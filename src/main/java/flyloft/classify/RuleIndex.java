package flyloft.classify;

import flyloft.rules.Field;
import flyloft.rules.Rule;
import flyloft.rules.Subject;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds a node's groups without trying each rule. Each field is read once, which gives the set of
 * comparisons that hold. A group is filed under comparisons of which one must hold for its rule to,
 * and only the groups filed under those that do are looked at.
 */
final class RuleIndex {
  private final Map<Field, FieldIndex> fields = new HashMap<>();
  private final Map<String, List<Integer>> pinnedTo = new HashMap<>();

  // By a comparison's number.
  private final List<List<Integer>> filedUnder = new ArrayList<>();

  // By a group's number. A rule such as a negation can hold without any comparison.
  private final List<Predicate<BitSet>> tests = new ArrayList<>();
  private final BitSet alwaysTried = new BitSet();
  private final int[] parents;

  /** A group's number is its place in the list, where the root is first and parents come early. */
  RuleIndex(List<Group> groups, Function<Group, Optional<Rule>> rules) {
    parents = new int[groups.size()];
    Map<UUID, Integer> numbers = new HashMap<>();
    for (Group group : groups) {
      int number = numbers.size();
      numbers.put(group.id(), number);
      parents[number] = numbers.getOrDefault(group.parent(), 0);
      group
          .pins()
          .forEach(name -> pinnedTo.computeIfAbsent(name, it -> new ArrayList<>()).add(number));
      Optional<Rule> rule = group.isRoot() ? Optional.empty() : rules.apply(group);
      tests.add(rule.map(this::compile).orElse(holding -> false));
      rule.ifPresent(its -> file(number, its));
    }
  }

  private int number(Rule.Comparison comparison) {
    return fields
        .computeIfAbsent(comparison.field(), field -> new FieldIndex())
        .add(
            comparison,
            () -> {
              filedUnder.add(new ArrayList<>());
              return filedUnder.size() - 1;
            });
  }

  private Predicate<BitSet> compile(Rule rule) {
    if (rule instanceof Rule.All all) {
      return finds(all.rules(), false).negate();
    }
    if (rule instanceof Rule.Any any) {
      return finds(any.rules(), true);
    }
    if (rule instanceof Rule.Not not) {
      return compile(not.rule()).negate();
    }
    int number = number((Rule.Comparison) rule);
    return holding -> holding.get(number);
  }

  /** Whether any of the rules gives this result. */
  private Predicate<BitSet> finds(List<Rule> rules, boolean result) {
    List<Predicate<BitSet>> parts = rules.stream().map(this::compile).toList();
    return holding -> {
      for (Predicate<BitSet> part : parts) {
        if (part.test(holding) == result) {
          return true;
        }
      }
      return false;
    };
  }

  private void file(int group, Rule rule) {
    oneMustHold(rule)
        .ifPresentOrElse(
            comparisons -> comparisons.forEach(number -> filedUnder.get(number).add(group)),
            () -> alwaysTried.set(group));
  }

  private Optional<List<Integer>> oneMustHold(Rule rule) {
    if (rule instanceof Rule.All all) {
      return all.rules().stream()
          .flatMap(part -> oneMustHold(part).stream())
          .min(Comparator.comparingInt(this::crowd));
    }
    if (rule instanceof Rule.Any any) {
      List<Optional<List<Integer>>> parts = any.rules().stream().map(this::oneMustHold).toList();
      return parts.contains(Optional.<List<Integer>>empty())
          ? Optional.empty()
          : Optional.of(parts.stream().flatMap(part -> part.orElseThrow().stream()).toList());
    }
    return rule instanceof Rule.Comparison comparison
        ? Optional.of(List.of(number(comparison)))
        : Optional.empty();
  }

  private int crowd(List<Integer> comparisons) {
    return comparisons.stream().mapToInt(number -> 1 + filedUnder.get(number).size()).sum();
  }

  /** The numbers of the node's groups. */
  BitSet matching(Subject node) {
    BitSet holding = new BitSet(filedUnder.size());
    fields.forEach(
        (field, comparisons) -> {
          String text = field.textIn(node);
          if (text != null) {
            comparisons.mark(text, holding);
          }
        });
    List<Integer> pins = pinnedTo.getOrDefault(node.name(), List.of());
    BitSet candidates = (BitSet) alwaysTried.clone();
    holding.stream().forEach(number -> filedUnder.get(number).forEach(candidates::set));
    pins.forEach(candidates::set);

    BitSet groups = new BitSet(parents.length);
    groups.set(0);
    for (int at = candidates.nextSetBit(1); at > 0; at = candidates.nextSetBit(at + 1)) {
      if (groups.get(parents[at]) && (tests.get(at).test(holding) || pins.contains(at))) {
        groups.set(at);
      }
    }
    return groups;
  }
}
