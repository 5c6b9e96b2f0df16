package flyloft.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Debian's slapd on loopback, in a scratch directory. Only the searching account may read it. */
final class OpenLdap implements AutoCloseable {
  static final String PEOPLE = "ou=people,dc=example,dc=test";
  static final String GROUPS = "ou=groups,dc=example,dc=test";

  private static final String CONFIG =
      """
      include DIR/core.schema
      include DIR/cosine.schema
      include DIR/inetorgperson.schema
      include DIR/nis.schema
      moduleload DIR/back_mdb.so
      moduleload DIR/memberof.so
      sasl-host localhost
      TLSCertificateFile DIR/cert.pem
      TLSCertificateKeyFile DIR/key.pem
      # As Active Directory does, take a DN with an empty password for an anonymous bind.
      allow bind_anon_dn
      database mdb
      directory DIR
      dbnosync
      suffix dc=example,dc=test
      rootdn cn=root,dc=example,dc=test
      rootpw root
      overlay memberof
      access to attrs=userPassword by anonymous auth
      access to * by dn.exact=cn=search,dc=example,dc=test read
      """;

  final String ldapUrl;
  final String ldapsUrl;
  final Path certificate;
  final LDAPConnection root = new LDAPConnection();

  private final Path dir;
  private final Process slapd;

  /** Its certificate is for {@code hostName}. */
  OpenLdap(String hostName) {
    try {
      Outcome.run(shell("openldap_home").toArray(String[]::new)).orThrow();
      dir = Files.createTempDirectory("flyloft-ldap");
      certificate = dir.resolve("cert.pem");
      Outcome.run(
              "openssl",
              "req",
              "-x509",
              "-newkey",
              "rsa:2048",
              "-nodes",
              "-subj",
              "/CN=" + hostName,
              "-addext",
              "subjectAltName=DNS:" + hostName,
              "-keyout",
              dir + "/key.pem",
              "-out",
              "" + certificate)
          .orThrow();
      Files.writeString(dir.resolve("slapd.conf"), CONFIG.replace("DIR", dir.toString()));
      int port;
      int tlsPort;
      try (ServerSocket one = listener();
          ServerSocket two = listener()) {
        port = one.getLocalPort();
        tlsPort = two.getLocalPort();
      }
      ldapUrl = "ldap://localhost:" + port;
      ldapsUrl = "ldaps://localhost:" + tlsPort;
      String urls = (ldapUrl + " " + ldapsUrl).replace("localhost", "127.0.0.1");
      slapd =
          new ProcessBuilder(shell("run_openldap", dir.toString(), urls))
              .redirectErrorStream(true)
              .redirectOutput(dir.resolve("log").toFile())
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(slapd::destroy));
      fill(port);
    } catch (IOException | LDAPException e) {
      throw new IllegalStateException(e);
    }
  }

  static ServerSocket listener() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  private static List<String> shell(String... command) {
    String script = "set -e; shopt -s inherit_errexit; source bin/lib/sandbox.sh; \"$@\"";
    return Stream.concat(Stream.of("bash", "-c", script, "openldap"), Stream.of(command)).toList();
  }

  private void fill(int port) throws LDAPException {
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreException(LDAPException.class)
        .until(
            () -> {
              assertThat(slapd.isAlive()).as(Files.readString(dir.resolve("log"))).isTrue();
              root.connect("127.0.0.1", port);
              return true;
            });
    root.bind("cn=root,dc=example,dc=test", "root");
    add("dc=example,dc=test", "domain");
    add(PEOPLE, "organizationalUnit");
    add(GROUPS, "organizationalUnit");
    add("cn=search,dc=example,dc=test", "person", "sn: search", "userPassword: searching");
  }

  /** Each attribute is like {@code sn: Smith}. */
  String add(String dn, String objectClass, String... attributes) throws LDAPException {
    Entry entry = new Entry(dn);
    entry.addAttribute("objectClass", objectClass);
    Stream.of(attributes)
        .map(line -> line.split(": ", 2))
        .forEach(pair -> entry.addAttribute(pair[0], pair[1]));
    root.add(entry);
    return dn;
  }

  /** The inside of an {@code access.ldap} block that works. */
  String settings() {
    return """
        urls: ["%s"], ca-file: "%s", user-base: "%s", group-base: "%s", timeout: 30s
        bind-dn: "cn=search,dc=example,dc=test", bind-password: searching
        """
        .formatted(ldapsUrl, certificate, PEOPLE, GROUPS);
  }

  void stop() {
    root.close();
    slapd.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    stop();
    try (Stream<Path> files = Files.walk(dir)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }
}
