package flyloft.ca;

import static flyloft.ca.CaCalls.submit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import flyloft.audit.Actor;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Pem;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.sandbox.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest extends CaFixture {
  private static final InetSocketAddress ANY_LOCAL_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final List<String> seen = new CopyOnWriteArrayList<>();

  @Test
  void altNamesMustMatchInFullAndAreInjectedFromTheName() {
    TestServer server =
        server(
                """
                ca.policy {
                  alt-name-patterns: ["[a-z]+\\\\.svc\\\\.test", "192\\\\.0\\\\.2\\\\.\\\\d+"]
                  max-alt-names: 2
                  inject-alt-names: [{ name: "([a-z]+)(\\\\d+)\\\\.example\\\\.test", add: ["$1.pool.test", "IP:10.0.0.$2"] }]
                  extensions: [pp_role]
                  ocsp-url: "http://ca.test/ocsp"
                }
                """)
            .startQuickly();

    var certificate =
        server.enrol(Csrs.of("web7.example.test").altNames("DNS:shop.svc.test", "IP:192.0.2.1"));

    assertThat(AltNames.of(Certificates.extensions(certificate)))
        .containsExactlyInAnyOrder(
            "DNS:web7.example.test",
            "DNS:shop.svc.test",
            "DNS:web.pool.test",
            "IP:192.0.2.1",
            "IP:10.0.0.7");
    assertThat(
            OpenSsl.run(
                    "x509",
                    "-text",
                    "-in",
                    TestCadir.write(dir.resolve("c"), Pem.text(certificate)))
                .output())
        .contains("OCSP - URI:http://ca.test/ocsp");
    assertThat(
            answer(
                server.send(
                    submit(Csrs.of("a.example.test").altNames("DNS:shop.svc.test.evil.test")))))
        .startsWith("400")
        .contains("alt-name-patterns");
    assertThat(
            answer(
                server.send(
                    submit(
                        Csrs.of("b.example.test")
                            .altNames("DNS:a.svc.test", "DNS:b.svc.test", "DNS:c.svc.test")))))
        .startsWith("400")
        .contains("max-alt-names");
    assertThat(answer(server.send(submit(Csrs.of("c.example.test").extension(Csrs.PP_ZONE, "a")))))
        .isEqualTo("400 Found extensions that are not permitted: " + Csrs.PP_ZONE);
    assertThat(server.send(CaCalls.sign("a.example.test")).status()).isEqualTo(409);
  }

  @Test
  void aScriptGetsTheNamesInItsEnvironment() {
    Path check =
        script(
            "check",
            "[ \"$FLYLOFT_CERTNAME $FLYLOFT_ALT_NAMES $1\" = 'yes.example.test DNS:yes.example.test a b' ]");
    TestServer server =
        server("ca.policy.checks: [{ command: [\"%s\", \"a b\"] }]".formatted(check))
            .startQuickly();

    server.enrol("yes.example.test");

    assertThat(answer(server.send(submit(Csrs.of("no.example.test")))))
        .isEqualTo("400 CSR 'no.example.test' was refused by an outside check");
  }

  @Test
  void anHttpCheckPassesRefusesOrMakesTheAgentWait() throws IOException {
    HttpServer cmdb = HttpServer.create(ANY_LOCAL_PORT, 0);
    cmdb.createContext(
        "/",
        call -> {
          var headers = call.getRequestHeaders();
          seen.add(
              String.join(
                  " ",
                  call.getRequestMethod(),
                  call.getRequestURI().toString(),
                  headers.getFirst("Authorization"),
                  headers.getFirst("X-Key"),
                  new String(call.getRequestBody().readAllBytes(), UTF_8)));
          call.sendResponseHeaders(
              Integer.parseInt(call.getRequestURI().getPath().substring(1, 4)), -1);
          call.close();
        });
    cmdb.start();
    TestServer server;
    try {
      server =
          server(
                  "ca.policy.checks: [{ url: \"http://127.0.0.1:%d/{name}?sans={alt_names}\", basic-auth: login, secret-headers.X-Key: key }]"
                      .formatted(cmdb.getAddress().getPort()))
              .startQuickly();
      assertThat(answer(server.send(submit(Csrs.of("204.example.test")))))
          .startsWith("503")
          .contains("secret");
      server.database.run(
          db -> server.ca.secrets().set(db, Actor.SYSTEM, "login", "me:open sesame"));
      server.database.run(db -> server.ca.secrets().set(db, Actor.SYSTEM, "key", "hunter2"));

      assertThat(List.of("204", "404", "500", "429", "302"))
          .map(code -> server.send(submit(Csrs.of(code + ".example.test"))).status())
          .containsExactly(200, 400, 503, 503, 503);
    } finally {
      cmdb.stop(0);
    }
    assertThat(seen.get(0))
        .startsWith(
            "POST /204.example.test?sans=DNS%3A204.example.test Basic bWU6b3BlbiBzZXNhbWU= hunter2 {")
        .contains("\"name\":\"204.example.test\"", "\"alt_names\":[\"DNS:204.example.test\"]");
    assertThat(server.state("500.example.test")).isEqualTo("404");
    assertThat(server.dump()).doesNotContain("hunter2", "sesame");
  }

  @Test
  void anHttpCheckCanUseAClientCertificateAndABodyOfItsOwn()
      throws IOException, GeneralSecurityException {
    TestServer other = server("").puppetConf("dns_alt_names", "IP:127.0.0.1").startQuickly();
    HttpsServer cmdb = HttpsServer.create(ANY_LOCAL_PORT, 0);
    cmdb.setHttpsConfigurator(demandingACertificate(other));
    cmdb.createContext(
        "/",
        call -> {
          seen.add(
              ((HttpsExchange) call).getSSLSession().getPeerPrincipal()
                  + " "
                  + new String(call.getRequestBody().readAllBytes(), UTF_8));
          call.sendResponseHeaders(200, -1);
          call.close();
        });
    cmdb.start();
    try {
      TestServer server =
          server(
                  "ca.policy.checks: [{ url: \"https://127.0.0.1:%d/\", body: \"host={name}\", client-certificate: me, ca-file: \"%s\" }]"
                      .formatted(cmdb.getAddress().getPort(), other.file("localcacert")))
              .startQuickly();
      String identity = Cadir.read(other.file("hostcert")) + Cadir.read(other.file("hostprivkey"));
      server.database.run(db -> server.ca.secrets().set(db, Actor.SYSTEM, "me", identity));

      server.enrol("a.example.test");
    } finally {
      cmdb.stop(0);
    }
    assertThat(seen).containsExactly("CN=server1 host=a.example.test");
  }

  private static HttpsConfigurator demandingACertificate(TestServer owner)
      throws IOException, GeneralSecurityException {
    Identity identity = Identity.read(owner.file("hostcert"), owner.file("hostprivkey"));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "own", identity.key(), new char[0], new Certificate[] {identity.certificate()});
    store.setCertificateEntry(
        "ca", Identity.certificates(Cadir.read(owner.file("localcacert"))).get(0));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return new HttpsConfigurator(tls) {
      @Override
      public void configure(HttpsParameters connection) {
        SSLParameters parameters = tls.getDefaultSSLParameters();
        parameters.setNeedClientAuth(true);
        connection.setSSLParameters(parameters);
      }
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          crl-ttl: soon                                          | ca.crl-ttl
          policy.patterns: []                                    | ca.policy.patterns
          policy.alt-name-patterns: ["("]                        | ca.policy.alt-name-patterns
          policy.max-alt-names: 1.5                              | ca.policy.max-alt-names
          policy.inject-alt-names: [{ name: a, add: ["$1"] }]    | ca.policy.inject-alt-names[0].add
          policy.extensions: [pp_cli_auth]                       | ca.policy.extensions
          policy.key-usages: [cert-sign]                         | ca.policy.key-usages
          policy.checks: [{ command: [check] }]                  | ca.policy.checks[0].command
          policy.checks: [{ url: "http://{name}/" }]             | ca.policy.checks[0].url
          policy.checks: [{ url: "http://a/", method: EAT }]     | ca.policy.checks[0].method
          spaces.vpn: 3                                          | ca.spaces.vpn
          spaces.vpn.ttl: 99y                                    | ca.spaces.vpn.ttl
          spaces.puppet-ca.autosign: true                        | ca.spaces.puppet-ca
          """)
  void aWrongSettingIsNamed(String hocon, String name) {
    assertThatThrownBy(() -> CaSettings.from(Settings.parse("ca." + hocon)))
        .isInstanceOf(SettingException.class)
        .hasMessageStartingWith("Wrong setting flyloft." + name + ":");
  }
}
