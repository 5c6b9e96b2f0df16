package flyloft.ca.cadir;

import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.x509.Status;
import flyloft.http.Problem;
import java.math.BigInteger;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The formats of {@code inventory.txt} and {@code serial}. */
final class Inventory {
  private static final String TIME = "([\\d-]{10}T[\\d:]{8})(?:UTC|GMT|Z)";
  private static final Pattern LINE =
      Pattern.compile(
          "0[xX](\\p{XDigit}{1,40})\\s+" + TIME + "\\s+" + TIME + "\\s+(\\P{Cntrl}{1,1000})");
  private static final Pattern COMMON_NAME = Pattern.compile("(?:^|[/,])CN=([^/]+)");

  private Inventory() {}

  static List<Issued> parse(String text, String source, String issuer, String space) {
    List<Issued> all = new ArrayList<>();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      Matcher parts = LINE.matcher(line);
      Matcher name = COMMON_NAME.matcher(parts.matches() ? parts.group(4) : "");
      if (!name.find()) {
        throw malformed(source, index);
      }
      try {
        all.add(
            new Issued(
                issuer,
                new BigInteger(parts.group(1), 16),
                space,
                name.group(1),
                Instant.parse(parts.group(2) + "Z"),
                Instant.parse(parts.group(3) + "Z")));
      } catch (DateTimeParseException e) {
        throw malformed(source, index);
      }
    }
    return all;
  }

  private static Problem malformed(String source, int index) {
    return Problem.invalid(
        "Line %d of %s is not like 0x002F 2026-01-02T03:04:05UTC 2031-01-02T03:04:05UTC /CN=name"
            .formatted(index + 1, source));
  }

  static String line(Issued issued) {
    return "0x%04X %s %s /CN=%s\n"
        .formatted(
            issued.serial(),
            Status.TIME.format(issued.notBefore()),
            Status.TIME.format(issued.notAfter()),
            issued.name());
  }

  static BigInteger parseSerial(String text, String source) {
    if (!text.strip().matches("\\p{XDigit}{1,40}")) {
      throw Problem.invalid(source + " must hold the next serial in hex, such as 002F");
    }
    return new BigInteger(text.strip(), 16);
  }
}
