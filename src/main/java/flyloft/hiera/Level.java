package flyloft.hiera;

import java.util.Comparator;

/**
 * One step of the hierarchy. The highest priority is asked first.
 *
 * @param template as a path in hiera.yaml, without its extension: {@code role/%{facts.role}}
 */
public record Level(String template, int priority, String description) implements Item {
  public static final Comparator<Level> HIGHEST_FIRST =
      Comparator.comparingInt(Level::priority).reversed().thenComparing(Level::template);

  @Override
  public Address address() {
    return Address.ofLevel(template);
  }
}
