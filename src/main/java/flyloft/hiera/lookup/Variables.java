package flyloft.hiera.lookup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.hiera.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The top scope, as far as it is known without a compile.
 *
 * @param given variables that the asker sets, which win over the rest
 * @param lastCompile the text of the levels' expressions when the node was last compiled
 */
public record Variables(
    ObjectNode facts, ObjectNode trusted, ObjectNode given, Map<String, String> lastCompile) {
  /** As {@link DottedKey#dig} gives it; or nothing, if the variable is unknown. */
  Optional<List<?>> find(String expression) {
    DottedKey path = DottedKey.parse(expression.strip().replaceFirst("^::", ""));
    String name = path.root();
    if (name.equals("facts") || name.equals("trusted")) {
      return Optional.of(path.dig(Values.of(name.equals("facts") ? facts : trusted)));
    } else if (given.has(name)) {
      return Optional.of(path.dig(Values.of(given.get(name))));
    } else if (facts.has(name) && !lastCompile.containsKey(expression)) {
      return Optional.of(path.dig(Values.of(facts.get(name))));
    }
    return Optional.ofNullable(lastCompile.get(expression)).map(Collections::singletonList);
  }
}
