package flyloft.hiera;

import flyloft.hiera.model.Model;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is declared about a key. A key need not be declared to have values.
 *
 * @param deprecated what to tell those who still use it
 * @param options its entry in {@code lookup_options}, such as {@code {merge: deep}}, or empty
 */
public record Key(
    String name,
    String description,
    boolean sensitive,
    @Nullable String deprecated,
    Map<String, Object> options,
    @Nullable Model model)
    implements Item {

  public static Key undeclared(String name) {
    return new Key(name, "", false, null, Map.of(), null);
  }

  public Key withModel(@Nullable Model other) {
    return new Key(name, description, sensitive, deprecated, options, other);
  }

  public Key withSensitive(boolean other) {
    return new Key(name, description, other, deprecated, options, model);
  }

  @Override
  public Address address() {
    return Address.ofKey(name);
  }
}
