package flyloft.ca.enrol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.authority.Space;
import flyloft.ca.store.TokenStore;
import flyloft.ca.store.TokenStore.Token;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.PuppetOids;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Extension;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Enrolment tokens, which an agent presents as its CSR's challenge password. Only digests rest. */
public record Tokens(Database database, Keyring keyring) {
  private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
  private static final SecureRandom RANDOM = new SecureRandom();
  // The whole token must fit PrintableString, which agents use for attributes.
  private static final String PREFIX = "flyloft-";

  /** A new token, and the text that an agent presents. */
  public record NewEnrolmentToken(String id, String space, Instant expiresAt, String secret) {}

  /**
   * Its secret cannot be shown again.
   *
   * @param pattern a certname in which {@code *} stands for any run of characters
   */
  public NewEnrolmentToken create(
      Actor actor,
      String space,
      String pattern,
      Map<String, String> extensions,
      int uses,
      Duration life) {
    if (!pattern.matches("[a-z0-9_.*-]{1,251}")) {
      throw Problem.invalid("A pattern is a certname in lower case, in which * matches anything");
    }
    if (uses < 1) {
      throw Problem.invalid("A token needs at least one use");
    }
    if (extensions.keySet().stream().map(PuppetOids::requestable).distinct().count()
        < extensions.size()) {
      throw Problem.invalid("An extension is given twice, by its name and by its OID");
    }
    Token token =
        new Token(
            random(6),
            space,
            pattern,
            extensions,
            uses,
            Instant.now().plus(life).truncatedTo(ChronoUnit.MILLIS));
    String secret = PREFIX + token.id() + "-" + random(24);
    Map<String, Object> details =
        Map.of(
            "space",
            space,
            "certname",
            pattern,
            "uses",
            uses,
            "expires_at",
            token.expiresAt().toString(),
            "extensions",
            extensions.keySet());
    database.inTransaction(
        db -> {
          TokenStore.add(db, token, keyring.digest(secret.getBytes(UTF_8)));
          AuditStore.add(db, actor, "enrolment-token.create", token.id(), details);
        });
    return new NewEnrolmentToken(token.id(), space, token.expiresAt(), secret);
  }

  /** A token outside these spaces counts as unknown. */
  public void delete(Actor actor, String id, List<String> spaces) {
    database.inTransaction(
        db -> {
          String space =
              TokenStore.delete(db, id, spaces)
                  .orElseThrow(() -> Problem.notFound("No token has that id: see ca token list"));
          AuditStore.add(db, actor, "enrolment-token.delete", id, Map.of("space", space));
        });
  }

  /** Removes those that have expired or are used up. */
  public void sweep() {
    database.inTransaction(
        db ->
            TokenStore.sweep(db)
                .forEach(id -> AuditStore.add(db, Actor.SYSTEM, "enrolment-token.expire", id)));
  }

  /** After false, the transaction must be rolled back. */
  static boolean spend(Ledger ledger, String id) {
    Map<String, String> details = Map.of("space", ledger.space().name(), "certname", ledger.name());
    AuditStore.add(ledger.db(), ledger.actor(), "enrolment-token.spend", id, details);
    return TokenStore.spend(ledger.db(), id);
  }

  /**
   * Spends a use for a certificate that another CA will sign. That one adds no extensions, so a
   * token that has some does not count.
   */
  public boolean redeem(Actor actor, String certname, String secret) {
    byte[] digest = keyring.digest(secret.strip().getBytes(UTF_8));
    return database.transaction(
        db -> {
          Token token = TokenStore.findUsable(db, digest).orElse(null);
          if (token == null) {
            return false;
          } else if (!isFor(token, Space.AGENTS, certname) || !token.extensions().isEmpty()) {
            LOG.warn(
                "The token {} does not count for {} at another CA: it is for {} in {}, with the extensions {}",
                token.id(),
                certname,
                token.pattern(),
                token.space(),
                token.extensions().keySet());
            return false;
          } else if (!TokenStore.spend(db, token.id())) {
            return false;
          }
          Map<String, String> details = Map.of("certname", certname, "by", "another CA");
          AuditStore.add(db, actor, "enrolment-token.spend", token.id(), details);
          return true;
        });
  }

  private static boolean isFor(Token token, String space, String certname) {
    String regex = token.pattern().replace(".", "\\.").replace("*", ".*");
    return token.space().equals(space) && Pattern.matches(regex, certname);
  }

  private static String random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Whether it holds something that looks like a token, good or not. */
  public static boolean isIn(Csr csr) {
    return csr.challengePassword().filter(text -> text.contains(PREFIX)).isPresent();
  }

  /** The request's token, if it has uses left and is for this very request. */
  Optional<Token> of(String space, Csr csr) {
    if (!isIn(csr)) {
      return Optional.empty();
    }
    byte[] digest = keyring.digest(csr.challengePassword().orElseThrow().strip().getBytes(UTF_8));
    Optional<Token> token = database.query(db -> TokenStore.findUsable(db, digest));
    Optional<String> fault =
        token
            .map(it -> fault(it, space, csr))
            .orElse(Optional.of("it is unknown, expired or used up"));
    fault.ifPresent(why -> LOG.warn("The token of {} does not count: {}", csr.name(), why));
    return token.filter(unused -> fault.isEmpty());
  }

  private static Optional<String> fault(Token token, String space, Csr csr) {
    if (!isFor(token, space, csr.name())) {
      return Optional.of("it is for " + token.pattern() + " in " + token.space());
    }
    for (Extension bound : extensions(token)) {
      for (Extension asked : csr.extensions()) {
        if (asked.getExtnId().equals(bound.getExtnId())
            && !PuppetOids.text(asked).equals(PuppetOids.text(bound))) {
          return Optional.of("it is for another " + PuppetOids.name(bound.getExtnId()));
        }
      }
    }
    return Optional.empty();
  }

  static List<Extension> extensions(Token token) {
    return token.extensions().entrySet().stream()
        .map(
            entry -> PuppetOids.extension(PuppetOids.requestable(entry.getKey()), entry.getValue()))
        .toList();
  }
}
