package flyloft.pdb;

import flyloft.access.AllowLists;
import flyloft.access.Callers;
import flyloft.http.Failures;
import flyloft.http.Problem;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.pdb.Access.Need;
import flyloft.query.NodeScope;
import java.time.Clock;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks each request's caller, and hands it to its family of routes. */
public final class PdbRoutes {
  private static final Pattern BARE_FILE_NAME =
      Pattern.compile("(/pdb/query/v4/(?:resources|facts)/[^/]+/)(/.+)");
  private static final Logger LOG = LoggerFactory.getLogger(PdbRoutes.class);

  private final Access access;
  private final BiFunction<Request, NodeScope, Response> queries;
  private final CommandRoute commands;
  private final AdminRoutes admin;
  private final MetaRoutes meta;
  private final PdbStatus status;
  private final MetricsRoutes metrics;

  /** {@code queries} answers under /pdb/query/v4, and {@code ownCertname} is always allowed. */
  public PdbRoutes(
      PdbSettings settings,
      String ownCertname,
      Callers callers,
      AllowLists allowLists,
      BiFunction<Request, NodeScope, Response> queries,
      CommandRoute commands,
      AdminRoutes admin,
      PdbStatus status,
      Mbeans mbeans,
      Clock clock) {
    this.queries = queries;
    this.commands = commands;
    this.admin = admin;
    this.status = status;
    access = new Access(settings, ownCertname, callers, allowLists);
    meta = new MetaRoutes(clock);
    metrics = new MetricsRoutes(mbeans, clock);
  }

  /** The request's path is as it was sent. */
  public Response handle(Entrance entrance, Request request) {
    return Failures.guard(
            request, problem -> render(request, problem), () -> route(entrance, request))
        .withHeader("X-Content-Type-Options", "nosniff");
  }

  // Prefixes are compared undecoded, so an escaped spelling of one leads nowhere.
  private Response route(Entrance entrance, Request request) {
    String path = request.path();
    Browsers.refusePages(entrance, request);
    if (entrance != Entrance.HOST && RawPath.isUnder(path, "/status/v1")) {
      return status.handle(request);
    }
    Access.Admitted caller = access.admit(entrance, request, need(path));
    RawPath.refuseDotSegments(path);
    if (RawPath.isUnder(path, "/pdb/query/v4")) {
      return queries.apply(at(withFileNameEscaped(path), request), caller.scope());
    } else if (RawPath.withoutLastSlash(path).equals("/pdb/cmd/v1")) {
      return commands.handle(request, caller);
    } else if (RawPath.isUnder(path, "/pdb/admin/v1")) {
      return admin.handle(request, caller.actor());
    } else if (RawPath.isUnder(path, "/pdb/meta/v1")) {
      return meta.handle(request);
    } else if (entrance != Entrance.HOST && RawPath.isUnder(path, "/metrics")) {
      if (!caller.scope().isAll()) {
        throw new Problem(403, "Forbidden: metrics count all nodes, and you may see only some");
      }
      return metrics.handle(request);
    }
    throw Routing.noSuchRoute();
  }

  private static Need need(String path) {
    if (RawPath.isUnder(path, "/pdb/cmd")) {
      return Need.COMMAND;
    }
    return RawPath.isUnder(path, "/pdb/admin") ? Need.EVERYTHING : Need.READ;
  }

  private static Request at(String path, Request request) {
    return new Request(
        request.method(),
        path,
        request.query(),
        request.headers(),
        request.body(),
        request.client());
  }

  private static Response render(Request request, Problem problem) {
    if (problem.status() == 401) {
      return Routing.asJson(problem).withHeader("WWW-Authenticate", "Bearer");
    } else if (problem.status() != 403) {
      return Routing.asJson(problem);
    }
    LOG.warn(
        "Refused {} {} from {}. {}",
        request.method(),
        request.path().replaceAll("\\p{Cntrl}", "?"),
        request.client().address(),
        problem.getMessage().replaceAll("\\p{Cntrl}", "?"));
    return Failures.asText(problem);
  }

  /** pypuppetdb leaves a title's or a value's slashes bare, as in resources/File//etc/motd. */
  private static String withFileNameEscaped(String path) {
    Matcher bare = BARE_FILE_NAME.matcher(path);
    return bare.matches() ? bare.group(1) + bare.group(2).replace("/", "%2F") : path;
  }
}
