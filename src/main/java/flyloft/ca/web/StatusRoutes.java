package flyloft.ca.web;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.ca.enrol.Enrolment;
import flyloft.ca.enrol.Removal;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.store.ListingStore;
import flyloft.ca.x509.Durations;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The status routes, which {@code puppetserver ca} lists, signs, revokes and cleans with. */
public record StatusRoutes(Database database, Enrolment enrolment, Removal removal) {
  private static final List<String> JSON_TYPES = List.of("application/json", "text/pson", "pson");

  public void addTo(Routes routes) {
    routes.add("GET", "certificate_status/", this::show);
    routes.add("PUT", "certificate_status/", this::change);
    routes.add("DELETE", "certificate_status/", this::delete);
    routes.add(Routes.ANY_METHOD, "certificate_status/", call -> onlyAllows("GET, PUT, DELETE"));
    routes.add("GET", "certificate_statuses/", this::list);
    routes.add(Routes.ANY_METHOD, "certificate_statuses/", call -> onlyAllows("GET"));
  }

  private static Response onlyAllows(String methods) {
    return Response.text(405, "Method not allowed.").withHeader("Allow", methods);
  }

  private static String contentType(Call call) {
    String accept = call.request().header("accept");
    for (String range : accept.isBlank() ? new String[] {"*/*"} : accept.split(",")) {
      String type = range.split(";", 2)[0].strip();
      if (JSON_TYPES.contains(type) || type.equals("*/*") || type.equals("application/*")) {
        return (type.endsWith("*") ? JSON_TYPES.get(0) : type) + ";charset=utf-8";
      }
    }
    throw new Problem(406, "No acceptable resource available.");
  }

  public Response show(Call call) {
    String type = contentType(call);
    return database
        .query(db -> ListingStore.status(db, call.space().name(), call.name()))
        .map(row -> Response.of(200, type, Listing.json(row)))
        .orElseThrow(() -> Problem.notFound("Resource not found."));
  }

  public Response list(Call call) {
    String type = contentType(call);
    String state = call.request().params().text("state").orElse("");
    boolean gzip = call.request().acceptsGzip();
    Listing listing = new Listing(database, call.space().name(), state, gzip);
    Response response = new Response(200, Map.of("Content-Type", type), listing.stream());
    return gzip ? response.withHeader("Content-Encoding", "gzip") : response;
  }

  private Response delete(Call call) {
    Standing before = removal.delete(call.actor(), call.space(), call.name());
    if (!before.everIssued() && !before.requested()) {
      throw Problem.notFound("Resource not found.");
    }
    return Response.empty(204);
  }

  private Response change(Call call) {
    Wanted wanted = wanted(call);
    if (wanted.signed()) {
      sign(call, wanted.life());
    } else {
      revoke(call);
    }
    return Response.empty(204);
  }

  /** What a PUT asks for: a signature, or else a revocation. */
  public record Wanted(boolean signed, Optional<Duration> life) {}

  public static Wanted wanted(Call call) {
    JsonNode body = call.json().orElseThrow(() -> Problem.invalid("Request body is not JSON."));
    if (!body.hasNonNull("desired_state")) {
      throw Problem.invalid("Missing required parameter \"desired_state\"");
    }
    String state = body.get("desired_state").asText();
    if (!state.equals("signed") && !state.equals("revoked")) {
      throw Problem.invalid(
          "State %s invalid; Must specify desired state of 'signed' or 'revoked' for host %s."
              .formatted(state, call.name()));
    }
    Optional<Duration> life = life(call, body);
    String type = call.request().mediaType();
    if (!type.isEmpty() && !JSON_TYPES.contains(type)) {
      throw new Problem(415, "Unsupported media type.");
    }
    return new Wanted(state.equals("signed"), life);
  }

  private static Optional<Duration> life(Call call, JsonNode body) {
    JsonNode ttl = body.path("cert_ttl");
    if (ttl.isMissingNode() || ttl.isNull()) {
      return Optional.empty();
    }
    if (!ttl.isIntegralNumber()) {
      throw Problem.invalid(
          "cert_ttl specified for host %s must be an integer, not \"%s\""
              .formatted(call.name(), ttl.asText()));
    }
    return Optional.of(Durations.parse(ttl.asText()));
  }

  private void sign(Call call, Optional<Duration> life) {
    boolean signed;
    try {
      signed = enrolment.sign(call.actor(), call.space(), call.name(), life);
    } catch (Problem refusal) {
      throw refusal.status() == 400 ? new Problem(409, refusal.getMessage()) : refusal;
    }
    if (!signed) {
      throw conflict(
          database.query(db -> CertificateStore.standing(db, call.space().name(), call.name())),
          "Cannot sign certificate for host " + call.name() + " without a certificate request");
    }
  }

  private void revoke(Call call) {
    Standing before = removal.revoke(call.actor(), call.space(), call.name());
    if (!before.everIssued()) {
      throw conflict(
          before,
          "Cannot revoke certificate for host " + call.name() + " without a signed certificate");
    }
  }

  private static Problem conflict(Standing standing, String message) {
    return standing.everIssued() || standing.requested()
        ? new Problem(409, message)
        : Problem.notFound("Invalid certificate subject.");
  }
}
