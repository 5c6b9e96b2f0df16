package flyloft.catalog;

import flyloft.secrets.Redactor;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a cached catalog against a fresh compile, and acts on a mismatch. */
final class Comparisons {
  private static final Logger LOG = LoggerFactory.getLogger(Comparisons.class);

  private final ThisServer server;
  private final BackgroundCompiler compiler;
  private final Mismatches mismatches;
  private final Counter checks;

  Comparisons(
      ThisServer server,
      BackgroundCompiler compiler,
      Mismatches mismatches,
      PrometheusRegistry metrics) {
    this.server = server;
    this.compiler = compiler;
    this.mismatches = mismatches;
    checks =
        Counter.builder()
            .name("flyloft_catalog_checks")
            .help("Cached catalogs that were held against a fresh compile, by the result")
            .labelNames("result")
            .register(metrics);
    // An alert on an increase must see the zero.
    checks.initLabelValues("mismatch");
  }

  void skipped() {
    checks.labelValues("skipped").inc();
  }

  /** {@code world} is that of the fresh compile, and the cached catalog held in it beforehand. */
  void afterHit(String certname, CachedCatalog served, World world, Replayed fresh) {
    compare(certname, served, world, fresh, true);
  }

  /** As {@link #afterHit}, where the agent gets the fresh one. True for a mismatch. */
  boolean inPlaceOfHit(String certname, CachedCatalog cached, World world, Compilation fresh) {
    String error = fresh.catalog().isPresent() ? "" : "The compile failed; see the server's log";
    return compare(certname, cached, world, new Replayed(fresh, error, List.of()), false);
  }

  private boolean compare(
      String certname, CachedCatalog cached, World world, Replayed fresh, boolean served) {
    Optional<CachedCatalog> catalog = fresh.compilation().catalog();
    if (catalog.filter(other -> areIdentical(cached, other)).isPresent()) {
      checks.labelValues("same").inc();
      return false;
    }
    if (mayDiffer(cached, world, fresh.compilation())) {
      skipped();
      return false;
    }
    Redactor redactor = compiler.redactor(fresh.secrets());
    CatalogDiff diff =
        catalog
            .map(other -> CatalogDiff.between(cached, other, redactor))
            .orElseGet(() -> new CatalogDiff(List.of(), false));
    if (catalog.isPresent() && !diff.hasChanges()) {
      checks.labelValues("same").inc();
      return false;
    }
    String name = server.puppet().get("certname");
    Optional<Long> id =
        mismatches.evictAndKeep(certname, cached.environment(), name, served, diff, fresh.error());
    LOG.error(
        "The cached catalog of {} in {} differs from a fresh compile, and is dropped.{}",
        certname,
        cached.environment(),
        id.map(found -> " See: puppetserver flyloft cache mismatch show " + found).orElse(""));
    checks.labelValues("mismatch").inc();
    return true;
  }

  private static boolean areIdentical(CachedCatalog one, CachedCatalog other) {
    return Arrays.equals(one.stored().digest(), other.stored().digest())
        && Arrays.equals(one.body().deflated(), other.body().deflated());
  }

  /** Whether something explains a difference that the cache never promised to see. */
  private static boolean mayDiffer(CachedCatalog cached, World world, Compilation fresh) {
    int status = fresh.response().status();
    boolean puppetAnswered = status == 200 || status == 500;
    boolean goodForATime = fresh.recording().findings().goodUntil() < farFuture();
    boolean outdatedRuby =
        fresh.recording().inputs().stream()
            .anyMatch(input -> input.type().equals(Input.Type.INTERPRETERS.label));
    return !puppetAnswered
        || goodForATime
        || outdatedRuby
        || fresh.sawCodeInFlux()
        || world.firstChange(cached.inputs()).isPresent();
  }

  // What is declared pure is good for a millennium.
  private static long farFuture() {
    return System.currentTimeMillis() + Duration.ofDays(36_500).toMillis();
  }
}
