package flyloft.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.x509.Pem;
import flyloft.ca.x509.PuppetOids;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** Many clients make the same calls, one after another, so that any mix-up between them shows. */
final class AuthScript {
  private static final String E = "?environment=production";
  private static final String FILES = "file_metadata/modules/profile/";

  private record Client(Caller caller, UnaryOperator<Call> headers) {}

  private final Map<String, Client> clients = new LinkedHashMap<>();

  AuthScript(Sandbox sandbox)
      throws IOException, GeneralSecurityException, OperatorCreationException {
    Caller anonymous = sandbox.anonymous();
    Identity red = enrol(anonymous, "red");
    Identity blue = enrol(anonymous, "blue");
    String pem =
        URLEncoder.encode(Pem.text("CERTIFICATE", red.certificate().getEncoded()), UTF_8)
            .replace("+", "%20");
    UnaryOperator<Call> named = call -> call.withHeader("X-Client-DN", "CN=red.example.test");
    UnaryOperator<Call> verified =
        call ->
            named
                .apply(call)
                .withHeader("X-Client-Verify", "SUCCESS")
                .withHeader("X-Client-Cert", pem);
    clients.put("red", new Client(anonymous.as(red), call -> call));
    clients.put("blue", new Client(anonymous.as(blue), call -> call));
    clients.put("nobody", new Client(anonymous, call -> call));
    clients.put("blue, as red by headers", new Client(anonymous.as(blue), verified));
    clients.put("nobody, as red unverified", new Client(anonymous, named));
  }

  /** Each call's status and version headers, and the text of a refusal. */
  Map<String, String> run(String stage) {
    Map<String, String> answers = new TreeMap<>();
    clients.forEach(
        (name, client) -> {
          for (Call call : calls()) {
            try (Connection connection = client.caller().connect()) {
              Call sent = client.headers().apply(call);
              answers.put(stage + ": " + name + ": " + call, describe(connection.send(sent)));
            }
          }
        });
    return answers;
  }

  private static String describe(Reply reply) {
    return reply.status()
        + (reply.header("X-Puppet-Version").isEmpty() ? "" : " versioned")
        + (reply.header("X-Puppet-Compiler-Name").isEmpty() ? "" : " compiler")
        + (reply.status() == 403 ? " " + reply.text() : "");
  }

  private static List<Call> calls() {
    List<Call> calls = new ArrayList<>();
    for (String target :
        List.of(
            FILES + "base/site.sh" + E,
            FILES + "base/site.sh?environment=vault",
            FILES + "base/site.sh?%65nvironment=v%61ult",
            FILES + "base/site.sh?environment=two+words",
            FILES + "base/site.sh" + E + "&links=follow",
            FILES + "base/site.sh" + E + "&links=follow&recurse=true",
            FILES + "base/site.sh" + E + "&links=manage&links=follow&recurse=true",
            FILES + "db/dump-databases" + E,
            FILES + "%64b/dump-databases" + E,
            FILES + "/db/dump-databases" + E,
            FILES + "db;x/dump-databases" + E,
            FILES + "base/../db/dump-databases" + E,
            FILES + "base/%2e%2e/db/dump-databases" + E,
            FILES + "./db/dump-databases" + E,
            FILES + "web/robots.txt" + E,
            FILES + "ops/red" + E,
            FILES + "ops/blue" + E,
            "file_metadata/modules/by/test/red" + E,
            "file_metadata/modules/by/test/blue" + E,
            "file_metadatas/plugins" + E,
            "file_metadatas/plugins",
            "file_content/modules/profile/base/site.sh" + E,
            "file_content/modules/profile/web/robots.txt" + E,
            "node/red.example.test" + E,
            "node/blue.example.test" + E,
            "node/red%2Eexample.test" + E,
            "node/red.example.test;blue" + E,
            "Node/red.example.test" + E,
            "report/red.example.test" + E,
            "environments")) {
      calls.add(Call.get("/puppet/v3/" + target).accepting("*/*"));
    }
    calls.add(Call.of("POST", "/puppet/v3/" + FILES + "base/site.sh" + E));
    calls.add(Call.of("DELETE", "/puppet/v3/node/red.example.test" + E));
    for (String node : List.of("red.example.test", "blue.example.test")) {
      // Those that are let through fail on the name of the environment, at no cost.
      String rest = node + "?environment=no-such";
      calls.add(Call.post("/puppet/v3/catalog/" + rest, "application/x-www-form-urlencoded", ""));
      calls.add(Call.put("/puppet/v3/report/" + rest, "application/json", "{}"));
      calls.add(Call.put("/puppet/v3/facts/" + rest, "application/json", "{}"));
    }
    return calls;
  }

  /** COLOUR.example.test, with that colour as its pp_role. */
  private static Identity enrol(Caller anonymous, String colour)
      throws IOException, OperatorCreationException {
    String name = colour + ".example.test";
    KeyPair keys = Identity.newRsaKeys(2048);
    byte[] request =
        new JcaPKCS10CertificationRequestBuilder(new X500Principal("CN=" + name), keys.getPublic())
            .addAttribute(
                PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
                new Extensions(PuppetOids.extension(PuppetOids.requestable("pp_role"), colour)))
            .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate()))
            .getEncoded();
    String pem = Pem.text("CERTIFICATE REQUEST", request);
    Call submit = Call.put("/puppet-ca/v1/certificate_request/" + name, "text/plain", pem);
    anonymous.send(submit.accepting("text/plain")).orThrow();
    Call fetch = Call.get("/puppet-ca/v1/certificate/" + name).accepting("text/plain");
    String certificate = anonymous.send(fetch).orThrow().text();
    return new Identity(Identity.certificates(certificate).get(0), keys.getPrivate());
  }
}
