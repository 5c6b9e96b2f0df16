package flyloft.ca;

import static flyloft.ca.CaCalls.V1;
import static flyloft.ca.CaCalls.certificate;
import static flyloft.ca.CaCalls.change;
import static flyloft.ca.CaCalls.crl;
import static flyloft.ca.CaCalls.delete;
import static flyloft.ca.CaCalls.renew;
import static flyloft.ca.CaCalls.revoke;
import static flyloft.ca.CaCalls.sign;
import static flyloft.ca.CaCalls.status;
import static flyloft.ca.CaCalls.statuses;
import static flyloft.ca.CaCalls.submit;
import static flyloft.ca.CaCalls.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.PuppetOids;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;

/**
 * One conversation with every route of a CA that started from {@code cadir}, autosigns {@code
 * *.example.test}, and allows automatic renewal and alt names.
 *
 * @param asNode sends with that PEM certificate, whose key is {@link Csrs#RSA_KEY}
 */
record RouteScript(
    TestCadir cadir,
    Function<Call, Reply> asAdmin,
    BiFunction<String, Call, Reply> asNode,
    Transcript transcript) {
  static final String CA_CONF =
      "certificate-authority { allow-auto-renewal: true, allow-subject-alt-names: true }";
  private static final String JSON = "application/json";
  private static final String PAST = "Thu, 01 Jan 2015 00:00:00 GMT";
  private static final String FUTURE = "Fri, 01 Jan 2100 00:00:00 GMT";

  Map<String, String> run() {
    fetching();
    badNames();
    checks();
    signingByHand();
    badStatusCalls();
    renewing();
    revoking();
    bulk();
    ancestors();
    for (String state :
        List.of("", "?state=requested", "?state=signed", "?state=revoked", "?state=odd")) {
      ask("list" + state, statuses(state));
    }
    return transcript.lines;
  }

  private Reply ask(String label, Call call) {
    return transcript.add(label, asAdmin.apply(call));
  }

  private void enrol(String label, Csrs csr) {
    ask(label + ": submit", submit(csr));
    ask(label + ": certificate", certificate(csr.name));
    ask(label + ": status", status(csr.name));
  }

  private void fetching() {
    enrol("autosigned", Csrs.of("auto.example.test"));
    for (Call call : List.of(certificate("ca"), certificate("auto.example.test"), crl())) {
      ask(call.toString(), call);
      for (String since : List.of(PAST, FUTURE, "yesterday")) {
        ask(call + " since " + since, call.withHeader("If-Modified-Since", since));
      }
    }
    for (String route :
        List.of(
            "certificate/nobody",
            "certificate/",
            "certificate/a/b",
            "certificate_request/nobody",
            "certificate_request/auto.example.test",
            "certificate_revocation_list/any",
            "certificate_revocation_list",
            "certificate_statuses/",
            "certificate_renewal",
            "clean",
            "expirations",
            "nonsense")) {
      ask("GET " + route, text(route));
    }
    ask("POST to a certificate", Call.post(V1 + "certificate/ca", "text/plain", ""));
  }

  private void badNames() {
    ask("another name in the path", submit("other.test", Csrs.of("mine.test").pem()));
    for (String name :
        List.of("Upper.test", "dash-", "-dash.test", "a-.test", "a..test", ".test", "ca")) {
      ask("the name " + name, submit(Csrs.of(name)));
    }
    ask("a wildcard", submit("%2A.test", Csrs.of("*.test").pem()));
    for (String name :
        List.of(
            "_under_score.example.test",
            "a.-b.example.test",
            "dot.example.test.",
            "example.test")) {
      enrol("the name " + name, Csrs.of(name));
    }
    ask("no CSR", submit("junk.test", "junk"));
    ask("a second CSR for a certificate", submit(Csrs.of("auto.example.test")));
    asAdmin.apply(Call.of("DELETE", V1 + "certificate_request/ca"));
  }

  private void checks() {
    enrol(
        "alt names",
        Csrs.of("alt.example.test")
            .altNames("DNS:b.test", "IP:192.0.2.7", "DNS:a.test", "IP:2001:db8::1"));
    enrol("its own alt name", Csrs.of("own.example.test").altNames("DNS:own.example.test"));
    enrol("an EC key", Csrs.of("ec.example.test").key(Csrs.newEcKey()));
    enrol(
        "extensions",
        Csrs.of("ext.example.test")
            .extension(Csrs.PP_ROLE, "wéb")
            .extension("1.3.6.1.4.1.34380.1.2.7", "own"));
    enrol(
        "an authorization extension",
        Csrs.of("authz.example.test").extension(Csrs.PP_AUTH_ROLE, "boss"));
    enrol(
        "pp_cli_auth", Csrs.of("cli.example.test").extension(PuppetOids.CLI_AUTH.getId(), "true"));
    enrol("a foreign extension", Csrs.of("foreign.example.test").extension("1.2.3.4", "x"));
    enrol(
        "a CA's extension",
        Csrs.of("boss.example.test")
            .extension(Extension.basicConstraints, new BasicConstraints(true)));
    Map<String, Csrs> refusedHere =
        Map.of(
            "a false signature",
            Csrs.of("false.test").signedWith(new KeyType("rsa", 2048).generate()),
            "a wildcard alt name",
            Csrs.of("wild.example.test").altNames("DNS:*.test"),
            "an email alt name",
            Csrs.of("mail.example.test").altNames("email:a@example.test"));
    for (String label : refusedHere.keySet().stream().sorted().toList()) {
      ask(label, submit(refusedHere.get(label)));
      asAdmin.apply(delete(refusedHere.get(label).name));
    }
  }

  private void signingByHand() {
    enrol("pending", Csrs.of("manual.test").altNames("DNS:other.test"));
    ask("pending: request", text("certificate_request/manual.test"));
    ask("pending: again", submit(Csrs.of("manual.test")));
    ask("pending: revoke", revoke("manual.test"));
    ask(
        "pending: sign",
        change("manual.test", "{\"desired_state\": \"signed\", \"cert_ttl\": 7200}"));
    ask("pending: signed", certificate("manual.test"));
    ask("pending: request gone", text("certificate_request/manual.test"));
    ask("pending: sign again", sign("manual.test"));
    ask("sign what fails a check", sign("authz.example.test"));
    ask("sign nobody", sign("nobody"));
    ask("a password: submit", submit(Csrs.of("secret.test").password("sesame")));
    ask("a password: request", text("certificate_request/secret.test"));
    Call withdraw = Call.of("DELETE", V1 + "certificate_request/secret.test");
    ask("delete a request", withdraw);
    ask("delete a request again", withdraw);
    ask("delete a request by status", delete("cli.example.test"));
  }

  private void badStatusCalls() {
    String name = "auto.example.test";
    for (String body :
        List.of(
            "",
            "{",
            "{}",
            "[]",
            "{\"desired_state\": \"happy\"}",
            "{\"desired_state\": \"signed\", \"cert_ttl\": \"60\"}",
            "{\"desired_state\": \"signed\", \"cert_ttl\": 1.5}",
            "{\"desired_state\": \"signed\", \"cert_ttl\": -5}")) {
      ask("the body " + body, change(name, body));
    }
    for (String type : List.of("text/plain", "text/pson", "application/json; charset=utf-8")) {
      ask("a body of " + type, sign(name).withHeader("Content-Type", type));
    }
    ask("a body of no type", sign(name).withHeader("Content-Type", null));
    for (String accept :
        List.of("text/pson", "pson", "*/*", "text/html", "text/html, application/json")) {
      ask("status as " + accept, status(name).accepting(accept));
    }
    ask("list as text/html", statuses("").accepting("text/html"));
    ask("POST to a status", Call.post(V1 + "certificate_status/" + name, JSON, "{}"));
    ask("DELETE the list", Call.of("DELETE", V1 + "certificate_statuses/any"));
    ask("status of nobody", status("nobody"));
    ask("delete nobody", delete("nobody"));
    ask("revoke nobody", revoke("nobody"));
  }

  private void renewing() {
    String name = "renews.example.test";
    enrol("renewing", Csrs.of(name).renewingItself().extension(Csrs.PP_ROLE, "web"));
    String first = asAdmin.apply(certificate(name)).text();
    transcript.add("renew", asNode.apply(first, renew()));
    transcript.add("renew with the old certificate", asNode.apply(first, renew()));
    String forwarded =
        URLEncoder.encode(asAdmin.apply(certificate("auto.example.test")).text(), UTF_8);
    transcript.add(
        "renew for another", asNode.apply(first, renew().withHeader("X-Client-Cert", forwarded)));
    ask("renewed: delete", delete(name));
    ask("renewed: delete again", delete(name));
    ask("renewed: status when deleted", status(name));
    ask("renewed: CRL when deleted", crl());
    ask("renewed: revoke when deleted", revoke(name));
    ask("renewed: CRL when revoked", crl());
  }

  private void revoking() {
    ask("revoke", revoke("own.example.test"));
    ask("revoke again", revoke("own.example.test"));
    enrol("revoked", Csrs.of("own.example.test"));
    for (String body :
        List.of(
            "{",
            "{}",
            "{\"certnames\": [], \"async\": true}",
            "{\"certnames\": []}",
            "{\"certnames\": [\"ec.example.test\"]}",
            "{\"certnames\": [\"manual.test\", \"nobody\", \"authz.example.test\", \"nobody\"]}")) {
      ask("clean " + body, Call.put(V1 + "clean", JSON, body));
    }
    ask("cleaned: CRL", crl());
    enrol("cleaned", Csrs.of("ec.example.test"));
  }

  private void bulk() {
    List.of("one.test", "two.test", "three.test")
        .forEach(name -> asAdmin.apply(submit(Csrs.of(name))));
    for (String body :
        List.of(
            "{\"certnames\": [\"one.test\", \"nobody\", \"authz.example.test\"]}",
            "{\"certnames\": \"two.test\"}",
            "{\"certnames\": [2]}",
            "{}",
            "junk")) {
      ask("sign " + body, Call.post(V1 + "sign", JSON, body));
    }
    ask("sign all", Call.post(V1 + "sign/all", JSON, "{}"));
  }

  private void ancestors() {
    String newer = cadir.rootCrl(5, BigInteger.valueOf(900));
    Map<String, String> uploads = new LinkedHashMap<>();
    uploads.put("nothing", "");
    uploads.put("newer ones", cadir.rootCrl(3) + newer);
    uploads.put("the same again", newer);
    uploads.put("an older one", cadir.rootCrl(4));
    uploads.put("a tie", cadir.rootCrl(6) + cadir.rootCrl(6, BigInteger.valueOf(901)));
    uploads.put("its own", asAdmin.apply(crl()).text());
    uploads.put("one that revokes the CA", cadir.rootCrl(7, cadir.intermediate.getSerialNumber()));
    uploads.forEach(
        (label, pem) -> {
          ask("upload " + label, Call.put(V1 + "certificate_revocation_list", "text/plain", pem));
          ask("after " + label, crl());
        });
  }
}
