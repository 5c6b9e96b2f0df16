package flyloft.pdb;

import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The {@code puppetdb-status} service, and /status/v1 on the extra listeners.
 *
 * @param spooled how many commands wait for Postgres
 */
public record PdbStatus(Database database, LongSupplier spooled) {
  public static final String SERVICE = "puppetdb-status";

  /** The PuppetDB whose API is served. Clients choose their features by it. */
  public static final String VERSION = "8.4.1";

  /** Anyone may read these, so they hold no names. */
  public Map<String, Object> details() {
    boolean up = database.answers();
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("maintenance_mode?", false);
    details.put("queue_depth", spooled.getAsLong());
    details.put("read_db_up?", up);
    details.put("write_db_up?", up);
    details.put("write_dbs_up?", up);
    details.put("write_db", Map.of("default", Map.of("up?", up)));
    return details;
  }

  Response handle(Request request) {
    Routing.requireMethod(request, "GET", "HEAD");
    String level = request.params().text("level").orElse("info");
    if (!Set.of("critical", "info", "debug").contains(level)) {
      throw Problem.invalid("The level must be critical, info or debug");
    }
    Map<String, Object> details = details();
    boolean up = Boolean.TRUE.equals(details.get("read_db_up?"));
    int status = up ? 200 : 503;
    String state = up ? "running" : "error";
    Map<String, Object> service = new LinkedHashMap<>();
    service.put("service_version", VERSION);
    service.put("service_status_version", 1);
    service.put("detail_level", level);
    service.put("state", state);
    service.put("status", details);
    service.put("active_alerts", List.of());
    return switch (RawPath.withoutLastSlash(request.path())) {
      case "/status/v1/simple", "/status/v1/simple/" + SERVICE -> Response.text(status, state);
      case "/status/v1/services" -> Response.json(status, Map.of(SERVICE, service));
      case "/status/v1/services/" + SERVICE -> {
        service.put("service_name", SERVICE);
        yield Response.json(status, service);
      }
      default -> throw Routing.noSuchRoute();
    };
  }
}
