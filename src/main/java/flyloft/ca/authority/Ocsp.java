package flyloft.ca.authority;

import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Keys;
import flyloft.db.Database;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.ocsp.BasicOCSPResp;
import org.bouncycastle.cert.ocsp.BasicOCSPRespBuilder;
import org.bouncycastle.cert.ocsp.CertificateID;
import org.bouncycastle.cert.ocsp.CertificateStatus;
import org.bouncycastle.cert.ocsp.OCSPException;
import org.bouncycastle.cert.ocsp.OCSPReq;
import org.bouncycastle.cert.ocsp.OCSPRespBuilder;
import org.bouncycastle.cert.ocsp.Req;
import org.bouncycastle.cert.ocsp.RespID;
import org.bouncycastle.cert.ocsp.RevokedStatus;
import org.bouncycastle.cert.ocsp.UnknownStatus;
import org.bouncycastle.operator.bc.BcDigestCalculatorProvider;
import org.jspecify.annotations.Nullable;

/** Answers RFC 6960's requests for every authority whose key is held, signing with that key. */
public record Ocsp(Database database, Authorities authorities) {
  private static final Duration ANSWER_LIFE = Duration.ofHours(1);
  private static final int MAX_QUESTIONS = 100;
  // RFC 8954's 32 bytes and their wrapping, with room for older clients.
  private static final int MAX_NONCE_BYTES = 130;

  private record Question(List<CertificateID> ids, Optional<Extension> nonce) {}

  public byte[] answer(byte[] request) {
    Optional<Question> question = parse(request);
    if (question.isEmpty()) {
      return response(OCSPRespBuilder.MALFORMED_REQUEST, null);
    }
    return authorities.current().authorities().values().stream()
        .filter(it -> it.signer().isPresent() && issued(it, question.get().ids().get(0)))
        .findFirst()
        .map(authority -> response(OCSPRespBuilder.SUCCESSFUL, sign(authority, question.get())))
        .orElseGet(() -> response(OCSPRespBuilder.UNAUTHORIZED, null));
  }

  private static Optional<Question> parse(byte[] der) {
    try {
      OCSPReq request = new OCSPReq(der);
      List<CertificateID> ids = Stream.of(request.getRequestList()).map(Req::getCertID).toList();
      Optional<Extension> nonce =
          Optional.ofNullable(request.getExtension(OCSPObjectIdentifiers.id_pkix_ocsp_nonce));
      boolean withinLimits =
          !ids.isEmpty()
              && ids.size() <= MAX_QUESTIONS
              && ids.stream().allMatch(id -> id.getSerialNumber().bitLength() <= 160)
              && nonce
                  .filter(it -> it.getExtnValue().getOctetsLength() > MAX_NONCE_BYTES)
                  .isEmpty();
      return withinLimits ? Optional.of(new Question(ids, nonce)) : Optional.empty();
    } catch (IOException | RuntimeException malformed) {
      return Optional.empty();
    }
  }

  private static boolean issued(Authority authority, CertificateID id) {
    try {
      return id.matchesIssuer(authority.certificate(), new BcDigestCalculatorProvider());
    } catch (OCSPException unknownDigest) {
      return false;
    }
  }

  private BasicOCSPResp sign(Authority authority, Question question) {
    Instant now = Instant.now();
    var builder = new BasicOCSPRespBuilder(new RespID(authority.certificate().getSubject()));
    for (CertificateID id : question.ids()) {
      builder.addResponse(
          id, status(authority, id), Date.from(now), Date.from(now.plus(ANSWER_LIFE)));
    }
    question.nonce().ifPresent(nonce -> builder.setResponseExtensions(new Extensions(nonce)));
    X509CertificateHolder[] signers = {authority.certificate()};
    return Der.trusted(
        () -> builder.build(Keys.signer(authority.requireSigner().key()), signers, Date.from(now)));
  }

  // Bouncy Castle's "good" is null.
  private @Nullable CertificateStatus status(Authority authority, CertificateID id) {
    Optional<RevocationStore.OnRecord> found =
        issued(authority, id)
            ? database.query(db -> RevocationStore.find(db, authority.name(), id.getSerialNumber()))
            : Optional.empty();
    if (found.isEmpty()) {
      return new UnknownStatus();
    }
    return found
        .get()
        .revocation()
        .map(entry -> new RevokedStatus(Date.from(entry.at()), entry.reason()))
        .orElse(null);
  }

  private static byte[] response(int status, @Nullable BasicOCSPResp answer) {
    return Der.trusted(() -> new OCSPRespBuilder().build(status, answer).getEncoded());
  }
}
