package flyloft.ca.x509;

import flyloft.http.Problem;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** Subjects and certnames. */
public final class Names {
  public static final int MAX_LENGTH = 251;

  private static final Pattern CERTNAME = Pattern.compile("(?!-)[\\w-]*\\w(\\.[\\w-]*\\w)*\\.?");

  private Names() {}

  public static X500Name subject(String commonName) {
    return new X500Name(new RDN[] {new RDN(BCStyle.CN, new DERUTF8String(commonName))});
  }

  /** Empty without one. */
  public static String commonName(X500Name subject) {
    return Arrays.stream(subject.getRDNs())
        .flatMap(part -> Arrays.stream(part.getTypesAndValues()))
        .filter(part -> part.getType().equals(BCStyle.CN))
        .map(part -> ((ASN1String) part.getValue()).getString())
        .findFirst()
        .orElse("");
  }

  /** Returns the name, or refuses it in the stock CA's words, which scripts match on. */
  public static String checkCertname(String name) {
    if (name.length() > MAX_LENGTH) {
      throw Problem.invalid("Certificate names have at most " + MAX_LENGTH + " characters");
    }
    if (!name.equals(name.toLowerCase(Locale.ROOT))) {
      throw Problem.invalid("Certificate names must be lower case.");
    }
    if (name.contains("*")) {
      throw Problem.invalid("Subject contains a wildcard, which is not allowed: " + name);
    }
    if (!CERTNAME.matcher(name).matches()) {
      throw Problem.invalid("Subject hostname format is invalid");
    }
    if (name.equals("ca")) {
      throw Problem.invalid("The name ca is reserved for the CA's own certificate");
    }
    return name;
  }
}
