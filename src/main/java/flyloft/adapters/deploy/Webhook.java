package flyloft.adapters.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.api.Adapter;
import flyloft.api.Route;
import flyloft.audit.Actor;
import flyloft.deploy.Deploys;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.secrets.Keyring;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deploys a branch when GitHub, GitLab or Gitea tells of a push. Only its name is believed. */
public final class Webhook {
  public static final String ROOT = "/flyloft/deploy/v1";

  private static final String PATH = ROOT + "/webhook";
  private static final String HEADS = "refs/heads/";
  private static final int LARGEST_BODY = 5 << 20;

  private record Event(String branch, boolean deleted) {}

  private final Deploys deploys;
  private final Keyring keyring;
  private final Signatures signatures;

  private Webhook(Services services, String secret) {
    deploys = services.deploys();
    keyring = services.keyring();
    signatures = new Signatures(secret);
  }

  /** Empty without a secret. */
  public static Optional<Adapter> adapter(Services services) {
    return services
        .deploys()
        .settings()
        .webhookSecret()
        .map(secret -> new Webhook(services, secret).adapter());
  }

  private Adapter adapter() {
    return new Adapter(
        List.of(PATH),
        List.of(
            Route.of("POST " + PATH, Permission.ANYONE, "Takes a signed event.")
                .adapts(call -> take(call.request()))),
        request -> Caller.anonymous(request.client().address()),
        DeployApi::render);
  }

  private Response take(Request request) {
    Signatures.requireAny(request);
    byte[] body = request.readBody(LARGEST_BODY, "5 MiB");
    byte[] payload =
        request.mediaType().equals("application/x-www-form-urlencoded")
            ? Params.parse("", body).bytes("payload").orElse(body)
            : body;
    String host = signatures.verify(request, body, payload);
    Actor actor = new Actor(host, "webhook", request.client().address());
    String delivery = HexFormat.of().formatHex(keyring.digest(payload));
    return event(request, Json.readSent(payload, "The payload"))
        .flatMap(event -> deploys.follow(actor, event.branch, event.deleted, delivery))
        .map(id -> Response.json(202, Map.of("deploy", id)))
        .orElseGet(() -> Response.json(200, Map.of("ignored", "It changes no environment")));
  }

  // All three word a push alike. Gitea tells of a deleted branch by an event of its own.
  private static Optional<Event> event(Request request, JsonNode payload) {
    String ref = payload.path("ref").asText();
    String branch = ref.startsWith(HEADS) ? ref.substring(HEADS.length()) : ref;
    if (ref.startsWith(HEADS) && payload.path("after").isTextual()) {
      return Optional.of(new Event(branch, payload.path("after").asText().matches("0+")));
    }
    boolean deletion =
        List.of(request.header("x-gitea-event"), request.header("x-github-event"))
            .contains("delete");
    return deletion && payload.path("ref_type").asText().equals("branch")
        ? Optional.of(new Event(branch, true))
        : Optional.empty();
  }
}
