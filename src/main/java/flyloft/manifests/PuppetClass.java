package flyloft.manifests;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The heading of a class. */
public record PuppetClass(String name, List<Parameter> parameters) {
  /**
   * One parameter.
   *
   * @param type with its aliases resolved; {@code Any} if it has none
   * @param defaultSource the default as it is written; null if it has none
   */
  public record Parameter(String name, PuppetType type, @Nullable String defaultSource) {}

  public Optional<Parameter> parameter(String name) {
    return parameters.stream().filter(each -> each.name.equals(name)).findFirst();
  }
}
