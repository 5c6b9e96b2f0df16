package flyloft.ca.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;

import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.x509.CertificateList;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;

/** One PEM block. Text around blocks is skipped, and a broken block is refused. */
public record Pem(String type, byte[] der) {
  public static final String CERTIFICATE = "CERTIFICATE";
  public static final String REQUEST = "CERTIFICATE REQUEST";
  public static final String CRL = "X509 CRL";

  private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");
  private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII));

  /** {@code source} names the text in a refusal, such as a file's path. */
  public static List<Pem> parse(String text, String source) {
    List<Pem> blocks = new ArrayList<>();
    Matcher begin = BEGIN.matcher(text);
    while (begin.find()) {
      String type = begin.group(1);
      String refusal = source + " has a damaged " + type + " as its block " + (blocks.size() + 1);
      int end = text.indexOf("-----", begin.end());
      if (end < 0 || !text.startsWith("-----END " + type + "-----", end)) {
        throw Problem.invalid(refusal);
      }
      String body = text.substring(begin.end(), end);
      if (body.contains("ENCRYPTED") || type.contains("ENCRYPTED")) {
        throw Problem.invalid(source + " has a passphrase: remove it with openssl pkey");
      }
      blocks.add(new Pem(type, Der.untrusted(refusal, () -> Base64.getMimeDecoder().decode(body))));
    }
    return blocks;
  }

  /** Those whose type ends as given, which admits older names such as NEW CERTIFICATE REQUEST. */
  public static List<Pem> parse(String text, String source, String typeEnding) {
    return parse(text, source).stream().filter(block -> block.type.endsWith(typeEnding)).toList();
  }

  /** At least one. */
  public static List<X509CertificateHolder> certificates(String text, String source) {
    List<Pem> blocks = parse(text, source, CERTIFICATE);
    if (blocks.isEmpty()) {
      throw Problem.invalid(source + " holds no PEM certificate");
    }
    return Der.untrusted(
        source + " holds a damaged certificate",
        () -> blocks.stream().map(Pem::wholeCertificate).toList());
  }

  public static List<X509CRLHolder> crls(String text, String source) {
    List<Pem> blocks = parse(text, source, CRL);
    return Der.untrusted(
        source + " holds a damaged CRL", () -> blocks.stream().map(Pem::wholeCrl).toList());
  }

  // Bouncy Castle decodes lazily. These two touch every part in use, so that damage shows here.
  private static X509CertificateHolder wholeCertificate(Pem block) {
    X509CertificateHolder certificate = Der.certificate(block.der);
    var unused =
        List.of(
            Certificates.name(certificate),
            Certificates.isCa(certificate),
            certificate.getNotBefore(),
            certificate.getNotAfter());
    return certificate;
  }

  private static X509CRLHolder wholeCrl(Pem block) {
    ASN1Primitive decoded = Der.trusted(() -> ASN1Primitive.fromByteArray(block.der));
    X509CRLHolder crl = new X509CRLHolder(CertificateList.getInstance(decoded));
    var unused =
        List.of(
            crl.getIssuer().toString(),
            crl.getThisUpdate(),
            Certificates.expiry(crl),
            Certificates.number(crl),
            Revocation.in(crl));
    return crl;
  }

  public static String text(String type, byte[] der) {
    String body = LINES.encodeToString(der);
    return "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n";
  }

  public static String text(X509CertificateHolder certificate) {
    return text(CERTIFICATE, Der.of(certificate));
  }

  public static String bundle(List<X509CertificateHolder> certificates) {
    return certificates.stream().map(Pem::text).collect(Collectors.joining());
  }
}
