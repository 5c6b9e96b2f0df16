package flyloft.ca.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.ca.authority.AncestorCrls;
import flyloft.ca.enrol.Enrolment;
import flyloft.ca.enrol.Ledger;
import flyloft.ca.enrol.Removal;
import flyloft.ca.server.Expiry;
import flyloft.ca.store.RequestStore;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Status;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** The routes that act on many names, or on the chain. */
public record AdminRoutes(
    Database database,
    Enrolment enrolment,
    Removal removal,
    AncestorCrls ancestors,
    Expiry expiry) {

  public void addTo(Routes routes) {
    routes.add("POST", "sign", this::signNamed);
    routes.add("POST", "sign/all", this::signAll);
    routes.add("PUT", "clean", this::clean);
    routes.add("DELETE", "certificate_request/", this::deleteRequest);
    routes.add("PUT", "certificate_revocation_list", this::updateCrls);
    routes.add("GET", "expirations", this::expirations);
  }

  /** Empty unless it is a list of strings. */
  private static Optional<List<String>> names(JsonNode list) {
    List<String> names = new ArrayList<>();
    for (JsonNode name : list) {
      if (name.isTextual() && Routes.isName(name.asText())) {
        names.add(name.asText());
      }
    }
    return Optional.of(names).filter(unused -> list.isArray() && names.size() == list.size());
  }

  private Response signNamed(Call call) {
    JsonNode given = call.json().orElse(MissingNode.getInstance()).path("certnames");
    if (given.isMissingNode() || given.isNull()) {
      return sign(call, List.of());
    }
    ObjectNode refusal =
        Json.MAPPER
            .createObjectNode()
            .put("kind", "schema-violation")
            .put("error", "certnames must be a list of names");
    return names(given)
        .map(names -> sign(call, names))
        .orElseGet(() -> Response.json(422, refusal.set("submitted", given)));
  }

  private Response signAll(Call call) {
    return sign(call, database.query(db -> RequestStore.names(db, call.space().name())));
  }

  private Response sign(Call call, List<String> names) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    List.of("signed", "no-csr", "signing-errors").forEach(result::putArray);
    for (String name : names) {
      result.withArray(outcomeOfSigning(call, name)).add(name);
    }
    return Response.json(200, result);
  }

  private String outcomeOfSigning(Call call, String name) {
    try {
      return enrolment.sign(call.actor(), call.space(), name, Optional.empty())
          ? "signed"
          : "no-csr";
    } catch (Problem refusal) {
      if (refusal.retryAfter().isPresent()) {
        throw refusal;
      }
      return "signing-errors";
    }
  }

  private Response clean(Call call) {
    JsonNode body = call.json().orElseThrow(() -> Problem.invalid("Request body is not JSON."));
    if (body.path("async").booleanValue()) {
      throw Problem.invalid("Async mode is not currently supported.");
    }
    if (!body.hasNonNull("certnames")) {
      throw Problem.invalid(
          "Missing required key: 'certnames'. Please supply the list of certs you want to clean.");
    }
    List<String> names =
        names(body.get("certnames"))
            .orElseThrow(() -> Problem.invalid("certnames must be a list of names"));
    List<String> unknown = new ArrayList<>();
    for (String name : new LinkedHashSet<>(names)) {
      if (!removal.clean(call.actor(), call.space(), name).everIssued()) {
        unknown.add('"' + name + '"');
      }
    }
    return Response.text(
        200,
        unknown.isEmpty()
            ? "Successfully cleaned all certs."
            : "The following certs do not exist and cannot be revoked: ["
                + String.join(" ", unknown)
                + "]");
  }

  private Response deleteRequest(Call call) {
    if (!removal.change(call.actor(), call.space(), call.name(), Ledger::dropRequest).requested()) {
      throw Problem.notFound("No certificate request for " + call.name());
    }
    return Response.empty(204);
  }

  private Response updateCrls(Call call) {
    ancestors.update(
        call.actor(),
        call.space().name(),
        Pem.crls(new String(call.adminBody(), UTF_8), "The body"));
    return Response.text(200, "Successfully updated CRLs.");
  }

  private Response expirations(Call call) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    ObjectNode certificates = result.putObject("ca-certs");
    ObjectNode crls = result.putObject("crls");
    for (Expiry.Ending ending : expiry.ofChain(call.space())) {
      (ending.kind().equals("crl") ? crls : certificates)
          .put(ending.name(), Status.TIME.format(ending.at()));
    }
    return Response.json(200, result);
  }
}
