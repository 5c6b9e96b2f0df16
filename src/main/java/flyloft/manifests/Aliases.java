package flyloft.manifests;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Writes out the aliases in one type. Past a limit of size or depth, they keep their names. */
final class Aliases {
  private static final int MAX_TERMS = 50_000;

  private final Function<String, Optional<PuppetType>> definitions;
  private final Set<String> underWay = new HashSet<>();
  private int terms;
  private int depth;

  Aliases(Function<String, Optional<PuppetType>> definitions) {
    this.definitions = definitions;
  }

  PuppetType resolve(PuppetType type) {
    String key = Headings.key(type.name());
    if (!type.arguments().isEmpty()) {
      return new PuppetType(type.name(), all(type.arguments()));
    }
    if (terms > MAX_TERMS || depth + underWay.size() > Lexer.MAX_DEPTH || !underWay.add(key)) {
      return type;
    }
    PuppetType resolved = definitions.apply(key).map(this::resolve).orElse(type);
    underWay.remove(key);
    return resolved;
  }

  private List<Term> all(List<Term> inner) {
    depth++;
    List<Term> resolved = inner.stream().map(this::term).toList();
    depth--;
    return resolved;
  }

  private Term term(Term term) {
    terms++;
    if (term instanceof Term.Items items) {
      return new Term.Items(all(items.items()));
    }
    if (term instanceof Term.Entries hash) {
      return new Term.Entries(
          hash.entries().stream()
              .map(entry -> Map.entry(term(entry.getKey()), term(entry.getValue())))
              .toList());
    }
    return term instanceof PuppetType type ? resolve(type) : term;
  }
}
