package flyloft.hiera.lookup;

import flyloft.hiera.Values;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hiera's {@code %{...}} for a {@link Trial}. A compile never uses this, but Puppet's own. */
final class Interpolation {
  private static final Pattern METHOD =
      Pattern.compile("(\\w++)\\((?:\"([^\"]++)\"|'([^']++)')\\)");
  private static final Set<String> EMPTY = Set.of("", "::", "\"\"", "''", "\"::\"", "'::'");
  private static final int DEEPEST = 200;
  private static final int MOST_WORK = 16 << 20;
  private static final int WORK_OF_A_VALUE = 100;

  private final Variables variables;
  private final Function<String, List<?>> lookup;
  private final Set<String> unknown = new LinkedHashSet<>();
  private int depth;
  private long work;

  /** {@code lookup} answers as {@link DottedKey#dig} does. */
  Interpolation(Variables variables, Function<String, List<?>> lookup) {
    this.variables = variables;
    this.lookup = lookup;
  }

  /** The variables that were taken to be empty. */
  Set<String> unknown() {
    return unknown;
  }

  String variable(String expression) {
    return text(evaluate(expression, ""));
  }

  @Nullable Object of(@Nullable Object value) {
    work += WORK_OF_A_VALUE + (value instanceof String text ? text.length() : 0);
    if (++depth > DEEPEST || work > MOST_WORK) {
      throw Problem.invalid("The interpolation leads back to itself, or is too large to try");
    }
    Object result = value;
    if (value instanceof String text) {
      result = string(text);
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>();
      list.forEach(element -> elements.add(of(element)));
      result = elements;
    } else if (value instanceof Map<?, ?> hash) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      hash.forEach((key, element) -> entries.put(of(key), of(element)));
      result = entries;
    }
    depth--;
    return result;
  }

  private @Nullable Object string(String subject) {
    Matcher match = Hierarchy.INTERPOLATION.matcher(subject);
    if (match.matches() && match.group(1).strip().startsWith("alias(")) {
      return evaluate(match.group(1), subject);
    }
    return match.replaceAll(one -> Matcher.quoteReplacement(variable(one.group(1))));
  }

  /** {@code whole} is empty unless the expression is all of its string. */
  private @Nullable Object evaluate(String expression, String whole) {
    if (EMPTY.contains(expression.strip())) {
      return "";
    }
    Matcher call = METHOD.matcher(expression.strip());
    if (!call.matches()) {
      return of(scope(expression));
    }
    String argument = call.group(call.group(2) == null ? 3 : 2);
    return switch (call.group(1)) {
      case "scope" -> of(scope(argument));
      case "literal" -> argument;
      case "lookup", "hiera" -> of(orEmpty(lookup.apply(argument)));
      case "alias" -> {
        if (whole.isEmpty()) {
          throw Problem.invalid("An alias must be all of its string");
        }
        yield orEmpty(lookup.apply(argument));
      }
      default -> throw Problem.invalid("An interpolation calls a function that Hiera lacks");
    };
  }

  private @Nullable Object scope(String expression) {
    List<?> found = variables.find(expression).orElse(null);
    if (found == null) {
      unknown.add(expression.strip());
    }
    return found == null ? "" : orEmpty(found);
  }

  private static @Nullable Object orEmpty(List<?> found) {
    return found.isEmpty() ? "" : found.get(0);
  }

  private static String text(@Nullable Object value) {
    return value == null ? "" : value instanceof String text ? text : inspect(value);
  }

  /** As Ruby shows it. */
  static String inspect(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Interpolation::inspect).collect(Collectors.joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> hash) {
      return hash.entrySet().stream()
          .map(entry -> inspect(entry.getKey()) + "=>" + inspect(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value == null ? "nil" : Values.text(value);
  }
}
