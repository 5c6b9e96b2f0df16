package flyloft.ca.x509;

import flyloft.http.Problem;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.util.IPAddress;

/** Subject alternative names as Puppet writes them: {@code DNS:name} and {@code IP:address}. */
public final class AltNames {
  public static final String DNS = "DNS:";
  public static final String IP = "IP:";

  private static final Pattern HOST = Pattern.compile("[\\w.-]{1,253}");

  private AltNames() {}

  /** Addresses first, then host names. Other kinds are left out. */
  public static List<String> of(List<Extension> extensions) {
    List<String> addresses = new ArrayList<>();
    List<String> hosts = new ArrayList<>();
    for (GeneralName name : all(extensions)) {
      if (name.getTagNo() == GeneralName.dNSName) {
        hosts.add(DNS + ((ASN1String) name.getName()).getString());
      } else if (name.getTagNo() == GeneralName.iPAddress) {
        byte[] address = ASN1OctetString.getInstance(name.getName()).getOctets();
        addresses.add(IP + Der.trusted(() -> InetAddress.getByAddress(address)).getHostAddress());
      }
    }
    addresses.addAll(hosts);
    return addresses;
  }

  public static boolean hasOtherKinds(List<Extension> extensions) {
    return all(extensions).size() != of(extensions).size();
  }

  private static List<GeneralName> all(List<Extension> extensions) {
    return extensions.stream()
        .filter(extension -> extension.getExtnId().equals(Extension.subjectAlternativeName))
        .flatMap(
            found -> List.of(GeneralNames.getInstance(found.getParsedValue()).getNames()).stream())
        .toList();
  }

  /** Checks one name, and gives it the form that {@link #of} gives. A bare name is a host's. */
  public static String check(String written) {
    String name = written.strip();
    if (name.startsWith(IP)) {
      String address = name.substring(IP.length());
      if (!IPAddress.isValid(address)) {
        throw Problem.invalid("The alt name " + name + " is not an IP address");
      }
      return of(List.of(extension(List.of(name)))).get(0);
    }
    String host = name.startsWith(DNS) ? name.substring(DNS.length()) : name;
    if (host.contains("*")) {
      throw Problem.invalid(
          "Cert subjectAltName contains a wildcard, which is not allowed: " + host);
    }
    if (!HOST.matcher(host).matches()) {
      throw Problem.invalid("The alt name " + name + " is not a host name");
    }
    return DNS + host;
  }

  /** From a comma-separated list, as in {@code dns_alt_names}. */
  public static List<String> parse(String list) {
    return Pattern.compile(",")
        .splitAsStream(list)
        .filter(name -> !name.isBlank())
        .map(AltNames::check)
        .toList();
  }

  public static Extension extension(Collection<String> names) {
    GeneralName[] all =
        names.stream()
            .distinct()
            .map(
                name ->
                    name.startsWith(IP)
                        ? new GeneralName(GeneralName.iPAddress, name.substring(IP.length()))
                        : new GeneralName(GeneralName.dNSName, name.substring(DNS.length())))
            .toArray(GeneralName[]::new);
    return Certificates.extension(Extension.subjectAlternativeName, new GeneralNames(all));
  }
}
