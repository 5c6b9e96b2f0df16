package flyloft.hiera.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.manifests.PuppetType;
import flyloft.manifests.Term;
import flyloft.rules.RegexCost;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Puppet type. What cannot be judged outside Puppet passes, and is left to the compile. */
final class TypeChecker implements Checker {
  private static final int REMEMBERED_MATCHES = 1000;
  private static final Set<String> WRITABLE =
      Set.of(
          ("Any Data Undef Optional NotUndef Variant Sensitive Boolean Integer Float Numeric Scalar"
                  + " ScalarData String Enum Pattern Array Tuple Hash Struct")
              .split(" "));

  private final PuppetType type;

  // A Pattern compiles its regexes each time that it is asked.
  private final Cache<Map.Entry<PuppetType, String>, Boolean> matches =
      Caffeine.newBuilder().maximumSize(REMEMBERED_MATCHES).build();

  TypeChecker(Model model) {
    type = PuppetType.parse(model.definition());
    if (model.origin().isEmpty()) {
      screen(model.definition().strip());
    }
  }

  // A derived type is as trusted as the code. One that was typed may hold a slip.
  private void screen(String source) {
    if (type.equals(PuppetType.ANY) && !source.equals("Any")) {
      throw Problem.invalid("'%.200s' is not a Puppet type".formatted(source));
    }
    double cost = 0;
    for (Term term : terms(type).toList()) {
      if (term instanceof PuppetType named && !WRITABLE.contains(named.name())) {
        throw Problem.invalid(
            "The type %.100s cannot be checked. To use an alias, derive the model from a class"
                .formatted(named.name()));
      }
      cost += term instanceof Term.Regex regex ? RegexCost.of(regex.source()) : 0;
    }
    if (cost > RegexCost.MOST) {
      throw Problem.invalid("The type's patterns and their counted repeats are too large");
    }
  }

  private static Stream<Term> terms(Term term) {
    Stream<Term> inner = Stream.empty();
    if (term instanceof PuppetType named) {
      inner = named.arguments().stream();
    } else if (term instanceof Term.Entries hash) {
      inner = hash.entries().stream().flatMap(it -> Stream.of(it.getKey(), it.getValue()));
    }
    return Stream.concat(Stream.of(term), inner.flatMap(TypeChecker::terms));
  }

  @Override
  public List<Violation> check(@Nullable Object value, Leeway leeway) {
    return new TypeWalk(this::accepts, leeway).check(type, value, List.of());
  }

  private boolean accepts(Term term, @Nullable Object value) {
    if (term instanceof PuppetType named) {
      return (named.name().equals("Pattern") && value instanceof String text)
          ? matches.get(Map.entry(named, text), unused -> named.mayAccept(json(text)))
          : named.mayAccept(json(value));
    }
    return new PuppetType("NotUndef", List.of(term)).mayAccept(json(value));
  }

  private static JsonNode json(@Nullable Object value) {
    return value == null ? NullNode.instance : Json.MAPPER.valueToTree(value);
  }
}
