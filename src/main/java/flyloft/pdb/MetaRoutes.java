package flyloft.pdb;

import flyloft.http.Json;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import java.time.Clock;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** /pdb/meta/v1. */
record MetaRoutes(Clock clock) {
  private static final DateTimeFormatter WITH_MILLIS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  Response handle(Request request) {
    Routing.requireMethod(request, "GET", "HEAD", "POST");
    Routing.refuseUnknown(request.params().names(), Set.of());
    return Response.json(
        200,
        switch (RawPath.withoutLastSlash(request.path())) {
          case "/pdb/meta/v1/version" -> Map.of("version", PdbStatus.VERSION);
          case "/pdb/meta/v1/version/latest" ->
              Json.MAPPER
                  .createObjectNode()
                  .put("newer", false)
                  .put("version", PdbStatus.VERSION)
                  .putNull("link");
          case "/pdb/meta/v1/server-time" ->
              Map.of("server_time", WITH_MILLIS.format(clock.instant()));
          default -> throw Routing.noSuchRoute();
        });
  }
}
