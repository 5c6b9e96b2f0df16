package flyloft.ca.enrol;

import flyloft.audit.Actor;
import flyloft.ca.authority.CaSecrets;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Events.Event;
import flyloft.ca.enrol.Requests.Pending;
import flyloft.ca.policy.Policies.Rules;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.store.Locks;
import flyloft.ca.store.RequestStore;
import flyloft.ca.store.TokenStore.Token;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Signer.Draft;
import flyloft.ca.x509.Status;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.bouncycastle.asn1.x509.Extension;
import org.jdbi.v3.core.Handle;

/**
 * Takes requests, and signs them. Policies may be slow, so they are asked outside any transaction,
 * and what they rested on is checked again under the name's lock.
 */
public final class Enrolment {
  private static final Duration RETRY_AFTER = Duration.ofMinutes(2);
  private static final int LONGEST_REASON = 300;

  private final Database database;
  private final Requests requests;
  private final Tokens tokens;
  private final CaSecrets secrets;
  private final Function<Space, Rules> rules;
  private final Events events;
  private final int mostPending;

  /**
   * Why a request is signed at once. One that an administrator gave beforehand may replace a
   * pending request, so that a stranger cannot block the name.
   */
  private record Warrant(
      String source, boolean fromAdministrator, List<Extension> grants, Predicate<Ledger> spend) {}

  public Enrolment(
      Database database,
      Keyring keyring,
      Function<Space, Rules> rules,
      Events events,
      int mostPending) {
    this.database = database;
    this.requests = new Requests(keyring);
    this.tokens = new Tokens(database, keyring);
    this.secrets = new CaSecrets(keyring);
    this.rules = rules;
    this.events = events;
    this.mostPending = mostPending;
  }

  /** After a 503 or 429 nothing is stored, so the agent's next try starts afresh. */
  public void submit(Actor actor, Space space, String name, Csr csr) {
    if (!csr.name().equals(name)) {
      throw Problem.invalid(
          "Instance name \"%s\" does not match requested key \"%s\"".formatted(csr.name(), name));
    }
    Names.checkCertname(name);
    csr.checkSignature();
    // A warrant that another request has spent is not found again, and the next may apply.
    Optional<Warrant> warrant = warrant(space, csr);
    while (warrant.isPresent() && !signAtOnce(actor, space, csr, warrant.get())) {
      warrant = warrant(space, csr);
    }
    if (warrant.isEmpty()) {
      keepPending(actor, space, csr, "");
    }
  }

  private Optional<Warrant> warrant(Space space, Csr csr) {
    Optional<Token> token = tokens.of(space.name(), csr);
    Standing standing =
        database.query(db -> CertificateStore.standing(db, space.name(), csr.name()));
    refuseDuplicate(space, csr, standing, token.isPresent() || standing.registered());
    if (token.isPresent()) {
      String id = token.get().id();
      return Optional.of(
          new Warrant(
              "token " + id,
              true,
              Tokens.extensions(token.get()),
              ledger -> Tokens.spend(ledger, id)));
    }
    if (standing.registered()) {
      return Optional.of(
          new Warrant("registration", true, List.of(), ledger -> ledger.standing().registered()));
    }
    return Optional.of(new Warrant("autosign", false, List.of(), ledger -> true))
        .filter(unused -> rules.apply(space).terms().autosign().allows(csr));
  }

  private void refuseDuplicate(Space space, Csr csr, Standing standing, boolean mayReplaceRequest) {
    Optional<String> state =
        standing
            .certificate()
            .or(
                () ->
                    Optional.of("requested")
                        .filter(unused -> standing.requested() && !mayReplaceRequest));
    if (state.isPresent() && !rules.apply(space).terms().allowDuplicates()) {
      throw Problem.invalid(
          "%s already has a %s certificate; ignoring certificate request"
              .formatted(csr.name(), state.get()));
    }
  }

  /** False when another request has spent the warrant meanwhile. */
  private boolean signAtOnce(Actor actor, Space space, Csr csr, Warrant warrant) {
    Draft draft;
    try {
      draft = approve(space, csr, warrant.grants(), Optional.empty());
    } catch (Problem refusal) {
      if (refusal.retryAfter().isEmpty()) {
        keepPending(actor, space, csr, refusal.getMessage());
      }
      throw refusal;
    }
    boolean signed =
        database.transaction(
            db -> {
              Ledger ledger = Ledger.lock(db, actor, space, csr.name());
              refuseDuplicate(space, csr, ledger.standing(), warrant.fromAdministrator());
              ledger.dropRequest();
              ledger.issue(draft, "sign", grounds(warrant.source(), csr));
              // Last, as all who share a token wait for its row from here to the commit.
              if (!warrant.spend().test(ledger)) {
                db.rollback();
                return false;
              }
              return true;
            });
    if (signed) {
      events.record(Event.SIGNED, space.name(), csr.name(), "by " + warrant.source());
    }
    return signed;
  }

  private static Map<String, String> grounds(String means, Csr csr) {
    return Map.of("by", means, "request", Status.fingerprint(csr.der()));
  }

  /** {@code refusal} is the policy's reason, or empty. */
  private void keepPending(Actor actor, Space space, Csr csr, String refusal) {
    database.inTransaction(
        db -> {
          Ledger ledger = Ledger.lock(db, actor, space, csr.name());
          Standing standing = ledger.standing();
          refuseDuplicate(space, csr, standing, false);
          Locks.pending(db);
          if (!standing.requested() && RequestStore.count(db) >= mostPending) {
            events.count(Event.LIMITED);
            throw Problem.tooManyRequests(
                "%d requests are pending, which is the limit (flyloft.ca.limits.pending-requests)"
                    .formatted(mostPending),
                RETRY_AFTER);
          }
          requests.put(db, space.name(), csr.name(), csr);
          // Where duplicates are allowed, anyone can replace a request without end.
          if (!standing.requested()) {
            Map<String, String> details = new HashMap<>();
            details.put("request", Status.fingerprint(csr.der()));
            if (!refusal.isEmpty()) {
              details.put(
                  "refused", refusal.substring(0, Math.min(refusal.length(), LONGEST_REASON)));
            }
            ledger.audit("certificate.request", details);
          }
        });
    events.record(Event.LEFT_PENDING, space.name(), csr.name(), "waits for a signature");
  }

  /** Signs a pending request. False when there is none; a failed check is a 400. */
  public boolean sign(Actor actor, Space space, String name, Optional<Duration> life) {
    return sign(actor, space, name, life, (db, csr) -> {});
  }

  /** {@code guard} may refuse. It is asked before the policy, and again under the name's lock. */
  public boolean sign(
      Actor actor,
      Space space,
      String name,
      Optional<Duration> life,
      BiConsumer<Handle, Csr> guard) {
    Optional<Pending> pending = pending(space, name);
    if (pending.isEmpty()) {
      return false;
    }
    Csr csr = pending.get().csr();
    database.run(db -> guard.accept(db, csr));
    if (!Names.checkCertname(csr.name()).equals(name)) {
      throw Problem.invalid("The request of " + name + " is for " + csr.name());
    }
    Draft draft = approve(space, csr, List.of(), life);
    boolean signed =
        database.transaction(
            db -> {
              Ledger ledger = Ledger.lock(db, actor, space, name);
              guard.accept(db, csr);
              boolean unchanged = RequestStore.take(db, space.name(), name, pending.get().id());
              if (unchanged) {
                ledger.issue(draft, "sign", grounds("hand", csr));
              }
              return unchanged;
            });
    if (signed) {
      events.record(Event.SIGNED, space.name(), name, Events.by(actor));
    }
    return signed;
  }

  public Optional<Pending> pending(Space space, String name) {
    return database.query(db -> requests.find(db, space.name(), name));
  }

  private Draft approve(Space space, Csr csr, List<Extension> grants, Optional<Duration> life) {
    Rules own = rules.apply(space);
    try {
      List<Extension> extensions = own.policy().approve(csr, own.terms(), grants, this::secret);
      return new Draft(
          Names.subject(csr.name()), csr.key(), extensions, own.terms().lifeOf(csr, life));
    } catch (Problem refusal) {
      events.record(Event.REFUSED, space.name(), csr.name(), refusal.getMessage());
      throw refusal;
    }
  }

  private String secret(String name) {
    return database
        .query(db -> secrets.find(db, name))
        .orElseThrow(
            () ->
                Problem.unavailable(
                    "The CA's policy needs the secret " + name + ", which is not set",
                    RETRY_AFTER));
  }
}
