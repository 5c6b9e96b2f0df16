package flyloft.hiera.model;

import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a schema found in a value, of which a merge or an interpolation may mend some. */
@SuppressWarnings("JavaLangClash") // The library calls its findings Error.
record SchemaErrors(@Nullable Object value, List<Error> errors) {
  private static final Set<String> CHOICES = Set.of("anyOf", "oneOf");
  private static final Set<String> CONDITIONAL = Set.of("then", "else");
  private static final Set<String> OF_A_NAME =
      Set.of("additionalProperties", "propertyNames", "unevaluatedProperties");
  private static final Set<String> WANT_MORE =
      Set.of("required", "dependentRequired", "dependencies", "minItems", "minProperties");
  private static final Set<String> SURE_ALREADY =
      Set.of("type", "false", "additionalProperties", "propertyNames", "maxProperties");

  /** A choice between schemas is in doubt as a whole once any error within it is. */
  List<Violation> beyond(Leeway leeway) {
    boolean unsettled = !errors.isEmpty() && leeway.isUnsettled(value, 0);
    Set<List<Object>> doubtful = new HashSet<>();
    List<Error> sure = new ArrayList<>();
    for (Error error : errors) {
      if (unsettled && mayMend(error, leeway)) {
        doubtful.add(choice(error));
      } else {
        sure.add(error);
      }
    }
    doubtful.remove(List.of());
    return sure.stream()
        .filter(error -> !doubtful.contains(choice(error)))
        .map(SchemaErrors::violation)
        .distinct()
        .toList();
  }

  private boolean mayMend(Error error, Leeway leeway) {
    List<Object> path = steps(error.getInstanceLocation());
    List<Object> route = steps(error.getEvaluationPath());
    Object here = Violation.at(value, path);
    String keyword = error.getKeyword();
    if (leeway.hides(value, path)
        || !Collections.disjoint(route, CONDITIONAL)
        || (leeway.mergedDepth() > 0 && isPositional(route))) {
      return true;
    } else if (WANT_MORE.contains(keyword)) {
      return leeway.isPartial(here, path.size());
    }
    return !SURE_ALREADY.contains(keyword) && leeway.isUnsettled(here, path.size());
  }

  // A merge moves an array's elements.
  private static boolean isPositional(List<Object> route) {
    for (int i = 1; i < route.size(); i++) {
      if (route.get(i) instanceof Integer
          && route.get(i - 1).toString().matches("(prefixI|i)tems")) {
        return true;
      }
    }
    return false;
  }

  /** The way to the outermost choice that the error lies in, or nothing. */
  private static List<Object> choice(Error error) {
    List<Object> route = steps(error.getEvaluationPath());
    for (int i = 0; i < route.size(); i++) {
      if (CHOICES.contains(route.get(i).toString())) {
        return route.subList(0, i + 1);
      }
    }
    return List.of();
  }

  // A hash's key goes in the path, where it can be withheld.
  private static Violation violation(Error error) {
    List<Object> path = steps(error.getInstanceLocation());
    if (!OF_A_NAME.contains(error.getKeyword())) {
      return new Violation(path, "%.300s".formatted(error.getMessage()));
    }
    if (error.getProperty() != null) {
      path.add(error.getProperty());
    }
    return new Violation(path, "the schema's " + error.getKeyword() + " does not allow this key");
  }

  private static List<Object> steps(NodePath path) {
    List<Object> steps = new ArrayList<>();
    for (NodePath at = path; at.getParent() != null; at = at.getParent()) {
      steps.add(at.getElement(-1));
    }
    Collections.reverse(steps);
    return steps;
  }
}
