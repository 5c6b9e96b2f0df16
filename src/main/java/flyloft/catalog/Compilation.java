package flyloft.catalog;

import flyloft.http.Response;
import java.util.Optional;

/**
 * What one traced compile gave.
 *
 * @param catalog empty if Puppet compiled none. That of an uncacheable one is only for reading.
 * @param drops the count of drops before it began
 */
record Compilation(
    Response response,
    Optional<CachedCatalog> catalog,
    Optional<Uncacheable> uncacheable,
    Recording recording,
    long drops) {

  /** Whether it may have seen other code or files than the disk has now. */
  boolean sawCodeInFlux() {
    return recording.sawCodeInFlux();
  }

  Optional<CachedCatalog> cacheable() {
    return catalog.filter(unused -> uncacheable.isEmpty());
  }
}
