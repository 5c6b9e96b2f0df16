package flyloft.adapters.pe;

import static flyloft.access.Permission.ANYONE;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.access.Tokens;
import flyloft.access.Tokens.Issued;
import flyloft.access.Users;
import flyloft.api.Adapter.Admitted;
import flyloft.api.Adapter.Operation;
import flyloft.api.Route;
import flyloft.audit.Actor;
import flyloft.ca.x509.Durations;
import flyloft.endpoints.Services;
import flyloft.http.Response;
import flyloft.signin.SignIn;
import flyloft.signin.SignInSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Signs in with a password, local or LDAP, under the throttle and audit of every sign-in. */
record TokenRoute(Services services) {
  private static final Bodies BODIES = new Bodies(16 << 10, "a sign-in's fixed limit");
  private static final Set<String> KEYS =
      Set.of("login", "password", "lifetime", "label", "description", "client");

  Operation operation() {
    return Route.of("POST /rbac-api/v1/auth/token", ANYONE, "Gives a token for a password.")
        .adapts(this::issue);
  }

  private Response issue(Admitted call) {
    Sent sent = BODIES.object(call, KEYS);
    SignInSettings settings = SignInSettings.from(services.settings());
    Optional<Duration> lifetime =
        sent.value("lifetime", it -> it.isTextual() || it.isIntegralNumber(), "such as 4h")
            .map(JsonNode::asText)
            .map(
                text ->
                    text.matches("0+[ydhms]?")
                        ? settings.access().maxTokenLifetime()
                        : Durations.parse(text));
    Optional<String> label = sent.text("label").map(String::strip);
    String address = call.caller().actor().address();
    Issued session =
        signIn(settings, sent.requiredText("login"), sent.requiredText("password"), address);
    if (lifetime.isEmpty() && label.isEmpty()) {
      return answer(session);
    }
    Tokens tokens = new Tokens(settings.access(), services.database());
    Actor actor = new Actor(session.user(), "session " + session.id(), address);
    Caller user = new Caller(actor, session.user(), null, List.of());
    try {
      Duration lasting = lifetime.orElse(settings.access().sessionLifetime());
      return answer(tokens.issue(user, null, label.orElse(""), null, lasting));
    } finally {
      tokens.revoke(user, session.id());
    }
  }

  private Issued signIn(SignInSettings settings, String login, String password, String address) {
    SignIn signIn = new SignIn(settings, services.database(), services.keyring());
    boolean local =
        settings.ldap().isEmpty()
            || new Users(services.database())
                .find(login.strip())
                .filter(user -> user.source().equals("local"))
                .isPresent();
    return local
        ? signIn.passwords().signIn(login, password, address)
        : signIn.ldap().signIn(login, password, address);
  }

  private static Response answer(Issued issued) {
    return Response.json(200, Map.of("token", issued.secret()));
  }
}
