package flyloft.puppet;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What Puppet itself says of its configuration. A JRuby reports it, so that Java never has to read
 * puppet.conf or routes.yaml as Puppet would.
 *
 * @param values every setting, interpolated, as text; a list is joined by commas
 * @param pathSettings the names of the settings that hold files or directories
 * @param termini the terminus of each indirection by its name, such as {@code node}, and its cache
 *     by {@code node.cache}; empty where there is none
 * @param serverFacts {@code $server_facts}, but for the environment
 * @param runtime the versions of Puppet and JRuby
 * @param oidNames the short name of each certificate extension, the site's own too, by its OID
 */
public record PuppetSettings(
    Map<String, String> values,
    Set<String> pathSettings,
    Map<String, String> termini,
    Map<String, String> serverFacts,
    String runtime,
    Map<String, String> oidNames) {

  /** Without names for extensions. */
  public PuppetSettings(
      Map<String, String> values,
      Set<String> pathSettings,
      Map<String, String> termini,
      Map<String, String> serverFacts,
      String runtime) {
    this(values, pathSettings, termini, serverFacts, runtime, Map.of());
  }

  /** Empty for a setting that is not set, or that this Puppet lacks. */
  public String get(String name) {
    return values.getOrDefault(name, "");
  }

  public boolean isOn(String name) {
    return get(name).equals("true");
  }

  public Path path(String name) {
    return Path.of(get(name));
  }

  public List<String> reportProcessors() {
    String configured = get("reports").strip();
    return configured.matches("none|") ? List.of() : List.of(configured.split("\\s*,\\s*"));
  }

  public String terminus(String indirection) {
    return termini.getOrDefault(indirection, "");
  }

  /**
   * Whether the indirection has this terminus, and no cache that an answer from Java would skip.
   */
  public boolean hasStock(String indirection, String terminus) {
    return terminus(indirection).equals(terminus) && terminus(indirection + ".cache").isEmpty();
  }

  /** Whether facts go only to the stock server's own files, which Postgres replaces. */
  public boolean storesFactsInFiles() {
    return hasStock("facts", "json");
  }
}
