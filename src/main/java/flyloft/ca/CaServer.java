package flyloft.ca;

import flyloft.ca.authority.AncestorCrls;
import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Distrust;
import flyloft.ca.authority.Ocsp;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Enrolment;
import flyloft.ca.enrol.Events;
import flyloft.ca.enrol.Removal;
import flyloft.ca.enrol.Renewal;
import flyloft.ca.policy.Policies;
import flyloft.ca.policy.Policies.Rules;
import flyloft.ca.policy.Terms;
import flyloft.ca.server.ExpiryWatch;
import flyloft.ca.server.FirstStart;
import flyloft.ca.server.ServerCertificate;
import flyloft.ca.server.ServerFiles;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.web.AdminRoutes;
import flyloft.ca.web.AgentRoutes;
import flyloft.ca.web.OcspRoute;
import flyloft.ca.web.RateLimit;
import flyloft.ca.web.RenewalRoute;
import flyloft.ca.web.Routes;
import flyloft.ca.web.StatusRoutes;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.PuppetOids;
import flyloft.db.Cluster;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.http.Request;
import flyloft.http.Response;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CertificateHolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The CA as one server runs it. Its background work belongs to the cluster, and ends with that. */
public final class CaServer {
  private static final Logger LOG = LoggerFactory.getLogger(CaServer.class);

  private final Ca ca;
  private final Events events;
  private final Distrust distrust;
  private final Routes routes;
  private final Administration administration;

  /**
   * Returns with the server's certificate, key, bundle and CRL on disk.
   *
   * @param reload makes the host read its certificate again
   */
  public CaServer(
      Ca ca, StockSettings stock, Cluster cluster, PrometheusRegistry metrics, Runnable reload) {
    this.ca = ca;
    Terms terms = stock.terms(ca.settings().autosignTimeout());
    stock.refuseTlsFilesInTheCadir();
    new FirstStart(
            ca.authorities(), ca.founding(), ca.requests(), stock.puppet(), ca.settings().dataDir())
        .ensureCa(terms.life());
    PolicyAudit.noteIfChanged(ca, stock.puppet(), terms);
    events = new Events(metrics);
    distrust = new Distrust(ca.database(), ca.authorities());
    distrust.reload();
    LocalTerms local = LocalTerms.of(terms, stock.allowedNames());
    local.write(ca.settings().dataDir());
    administration = new Administration(ca, () -> local, events, distrust::catchUp);
    routes = routes(stock, terms);
    X509CertificateHolder inUse = keepOwnCertificate(stock, terms, cluster.scheduler(), reload);
    followChanges(stock, cluster);
    watchExpiry(inUse, cluster.scheduler(), metrics);
    cluster.scheduler().oncePerCluster("ca-upkeep", ca.crls().renewalPeriod(), ca::sweep);
  }

  private Routes routes(StockSettings stock, Terms terms) {
    CaSettings settings = ca.settings();
    Database database = ca.database();
    Policies policies = settings.policies();
    Rules agents = new Rules(policies.agents(), terms);
    Enrolment enrolment =
        new Enrolment(
            database,
            ca.keyring(),
            space -> space.name().equals(Space.AGENTS) ? agents : policies.of(space.name()),
            events,
            settings.maxPending());
    Removal removal = administration.removal();
    Renewal renewal = new Renewal(database, events, terms.renewalLife());
    Routes all =
        new Routes(
            ca.authorities(),
            new RateLimit(settings.anonymousPerMinute(), events, System::nanoTime),
            new OcspRoute(new Ocsp(database, ca.authorities())));
    new AgentRoutes(database, enrolment, ca.crls(), stock.agentCrl(), settings.maxCsrSize())
        .addTo(all);
    new RenewalRoute(database, renewal, stock.readsCertificateHeader()).addTo(all);
    new StatusRoutes(database, enrolment, removal).addTo(all);
    new AdminRoutes(database, enrolment, removal, new AncestorCrls(ca.authorities()), ca.expiry())
        .addTo(all);
    return all;
  }

  private X509CertificateHolder keepOwnCertificate(
      StockSettings stock, Terms terms, Scheduler scheduler, Runnable reload) {
    List<Extension> extensions = new ArrayList<>(ca.settings().policies().agents().profile());
    stock
        .ownExtensions()
        .forEach(
            (oid, value) -> {
              // The stock server reads this file only to make a certificate, so sites have odd
              // ones.
              if (PuppetOids.isRequestable(new ASN1ObjectIdentifier(oid))) {
                extensions.add(PuppetOids.extension(PuppetOids.requestable(oid), value));
              } else {
                LOG.warn("Ignoring extension {} in {}", oid, stock.puppet().get("csr_attributes"));
              }
            });
    ServerCertificate own =
        new ServerCertificate(
            ca.database(), ca.authorities(), stock.puppet(), extensions, terms.life());
    X509CertificateHolder inUse = own.ensure();
    // Any restart takes the renewed certificate. Only if none comes does the server reload itself.
    Instant lastCall = Certificates.expiry(inUse).minus(own.margin().dividedBy(2));
    AtomicBoolean reloading = new AtomicBoolean();
    long period = Math.min(own.margin().toMillis() / 10, Duration.ofHours(1).toMillis());
    scheduler.onThisServer(
        "ca-own-certificate",
        Duration.ofMillis(Math.max(100, period)),
        () -> {
          if (!own.ensure().equals(inUse)
              && Instant.now().isAfter(lastCall)
              && !reloading.getAndSet(true)) {
            reload.run();
          }
        });
    return inUse;
  }

  private void followChanges(StockSettings stock, Cluster cluster) {
    ServerFiles files = new ServerFiles(ca.authorities(), ca.crls(), stock.puppet());
    files.catchUp();
    cluster.changes().subscribe(Authorities.TOPIC, distrust::reload);
    cluster.changes().subscribe(RevocationStore.TOPIC, distrust::catchUp);
    cluster.changes().subscribe(Authorities.TOPIC, files::markBehind);
    cluster.changes().subscribe(RevocationStore.TOPIC, files::markBehind);
    cluster.scheduler().onThisServer("ca-files", Duration.ofSeconds(5), files::catchUp);
  }

  private void watchExpiry(
      X509CertificateHolder inUse, Scheduler scheduler, PrometheusRegistry metrics) {
    ExpiryWatch watch = new ExpiryWatch(ca.expiry(), ca.settings().expiryWarning(), inUse);
    watch.register(metrics);
    watch.measure();
    watch.warn();
    scheduler.onThisServer("ca-metrics", Duration.ofMinutes(1), watch::measure);
    scheduler.onThisServer("ca-warnings", Duration.ofDays(1), watch::warn);
  }

  public Administration administration() {
    return administration;
  }

  /** Answers a request under /puppet-ca. */
  public Response handle(Request request) {
    return routes.handle(request);
  }

  /** The answer to a client that is no longer trusted, on any route. It comes from memory. */
  public Optional<Response> refusal(X509Certificate client) {
    Optional<String> reason = distrust.refusal(client);
    reason.ifPresent(unused -> events.count(Events.Event.CLIENT_REFUSED));
    return reason.map(text -> Response.text(403, text).withHeader("Connection", "close"));
  }
}
