package flyloft.endpoints;

import flyloft.access.Permission;
import flyloft.api.Endpoint;
import flyloft.api.OpenApi;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.http.Response;
import java.util.List;
import java.util.stream.Stream;

/** The route table. Of two routes that fit a request, the earlier one answers. */
public final class Endpoints {
  private Endpoints() {}

  public static List<Endpoint<Services>> all() {
    return Stream.of(
            document(),
            NodeEndpoints.all(),
            FactEndpoints.all(),
            CatalogEndpoints.all(),
            ReportEndpoints.all(),
            ComplianceEndpoints.all(),
            PatchingEndpoints.all(),
            QueryEndpoints.all(),
            SummaryEndpoints.all(),
            ViewEndpoints.all(),
            MismatchEndpoints.all(),
            CacheEndpoints.all(),
            ExplainEndpoints.all(),
            ImpactEndpoints.all(),
            GroupEndpoints.all(),
            ClassificationEndpoints.all(),
            ExternalDataEndpoints.all(),
            HieraLookupEndpoints.all(),
            JobDefinitionEndpoints.all(),
            JobEndpoints.all(),
            DeployEndpoints.all(),
            ServerEndpoints.all(),
            ReceiverEndpoints.all(),
            UserEndpoints.all(),
            TeamEndpoints.all(),
            TokenEndpoints.all(),
            AllowListEndpoints.all(),
            CertificateEndpoints.all(),
            CaEndpoints.all(),
            EnrolmentEndpoints.all(),
            HieraValueEndpoints.all(),
            HieraLevelEndpoints.all(),
            HieraKeyEndpoints.all(),
            HieraModelEndpoints.all(),
            HieraChangeEndpoints.all(),
            SecretEndpoints.all(),
            SignInEndpoints.all(),
            AuditEndpoints.all())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Endpoint<Services>> document() {
    return List.of(
        Route.of("GET /openapi.json", Permission.SIGNED_IN, "Gives this document.")
            .responds(
                Nothing.class, (services, call, in) -> Response.json(200, OpenApi.of(all()))));
  }
}
