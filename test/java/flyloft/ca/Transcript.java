package flyloft.ca;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.http.Json;
import flyloft.sandbox.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;

/**
 * Answers by label, without what differs between any two runs: keys, serials, times and digests.
 */
final class Transcript {
  final Map<String, String> lines = new LinkedHashMap<>();
  private final Map<BigInteger, String> holders = new HashMap<>();
  private final X509CertificateHolder issuer;

  Transcript(X509CertificateHolder issuer) {
    this.issuer = issuer;
  }

  Reply add(String label, Reply reply) {
    // The stock CA labels the plain text of a 404 as HTML or JSON.
    String type =
        reply.wireBody().length == 0 || reply.status() == 404
            ? ""
            : reply.header("Content-Type").replaceAll(";.*", "");
    String line = reply.status() + " " + type + " " + (reply.status() == 500 ? "" : body(reply));
    if (lines.put(label, line.strip()) != null) {
      throw new IllegalArgumentException(label + " is there twice");
    }
    return reply;
  }

  private String body(Reply reply) {
    String text = reply.text();
    if (text.startsWith("-----BEGIN CERTIFICATE REQUEST")) {
      return "request of " + Csr.parse(text, "reply").name();
    } else if (text.startsWith("-----BEGIN CERTIFICATE")) {
      return Pem.certificates(text, "reply").stream().map(this::describe).toList().toString();
    } else if (text.startsWith("-----BEGIN X509 CRL")) {
      return Pem.crls(text, "reply").stream().map(this::describe).toList().toString();
    } else if (text.startsWith("{") || text.startsWith("[")) {
      return json(reply.json());
    }
    // Scripts match on a refusal's first sentence. What follows is advice, a path or a time.
    return text.replaceAll("(?s)(\\. | at expected path |, revocation date).*", "");
  }

  private String describe(X509CertificateHolder certificate) {
    if (Certificates.isCa(certificate)) {
      return "CA " + certificate.getSubject();
    }
    holders.put(certificate.getSerialNumber(), Certificates.name(certificate));
    byte[] issuerId =
        SubjectKeyIdentifier.fromExtensions(issuer.getExtensions()).getKeyIdentifier();
    return "%s v%d %s, signed by the CA: %s, its key id: %s, %d hours, %s"
        .formatted(
            certificate.getSubject(),
            certificate.getVersionNumber(),
            certificate.getSignatureAlgorithm().getAlgorithm(),
            Certificates.issued(issuer, certificate),
            Arrays.equals(
                issuerId,
                AuthorityKeyIdentifier.fromExtensions(certificate.getExtensions())
                    .getKeyIdentifierOctets()),
            Duration.between(
                    certificate.getNotBefore().toInstant(), Certificates.expiry(certificate))
                .toHours(),
            Certificates.extensions(certificate).stream()
                .map(Transcript::describe)
                .sorted()
                .toList());
  }

  private static String describe(Extension extension) {
    byte[] value = extension.getExtnValue().getOctets();
    boolean keyId =
        Set.of(Extension.subjectKeyIdentifier, Extension.authorityKeyIdentifier)
            .contains(extension.getExtnId());
    return extension.getExtnId()
        + (extension.isCritical() ? "!" : "")
        + "="
        + (keyId ? "an id" : HexFormat.of().formatHex(value));
  }

  private String describe(X509CRLHolder crl) {
    List<String> entries =
        Revocation.in(crl).stream()
            .map(
                entry ->
                    holders.getOrDefault(entry.serial(), "another")
                        + " for reason "
                        + entry.reason())
            .sorted()
            .toList();
    String number = Certificates.issued(issuer, crl) ? "" : " number " + Certificates.number(crl);
    List<String> extensions =
        Certificates.list(crl.getExtensions()).stream()
            .map(it -> it.getExtnId().getId())
            .sorted()
            .toList();
    return "CRL%s of %s with %s lists %s"
        .formatted(number, Names.commonName(crl.getIssuer()), extensions, entries);
  }

  private static String json(JsonNode json) {
    try {
      Object plain =
          Json.MAPPER.treeToValue(
              json.isArray() ? listed(json) : withSortedLists(json), Object.class);
      return Json.MAPPER
          .writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .writeValueAsString(plain)
          .replaceAll("\"([0-9A-F]{2}:){19}[0-9A-F]{2}\"", "HEX20")
          .replaceAll("\"([0-9A-F]{2}:){31}[0-9A-F]{2}\"", "HEX32")
          .replaceAll("\"([0-9A-F]{2}:){63}[0-9A-F]{2}\"", "HEX64")
          .replaceAll("\"\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dUTC\"", "TIME")
          .replaceAll("\"serial_number\":\\d+", "\"serial_number\":N")
          .replaceAll("\"error\":\"([^\"\\\\]|\\\\.)*\"", "\"error\":TEXT");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // sign/all goes in the order of a directory.
  private static JsonNode withSortedLists(JsonNode object) {
    for (String list : List.of("signed", "signing-errors")) {
      if (object.has(list)) {
        List<String> names = object.get(list).valueStream().map(JsonNode::asText).sorted().toList();
        names.forEach(((ObjectNode) object).putArray(list)::add);
      }
    }
    return object;
  }

  /** Requests come first. Otherwise the order is free, and each stack has names of its own. */
  private static JsonNode listed(JsonNode statuses) {
    List<JsonNode> all = new ArrayList<>();
    statuses.forEach(all::add);
    all.removeIf(status -> status.get("name").asText().matches("(server1|sandbox-admin).*"));
    int requests =
        (int) all.stream().takeWhile(it -> it.get("state").asText().equals("requested")).count();
    Comparator<JsonNode> byName = Comparator.comparing(status -> status.get("name").asText());
    all.subList(0, requests).sort(byName);
    all.subList(requests, all.size()).sort(byName);
    return Json.MAPPER.createArrayNode().addAll(all);
  }
}
