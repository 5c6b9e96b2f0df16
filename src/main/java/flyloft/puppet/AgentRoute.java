package flyloft.puppet;

import flyloft.http.Request;
import flyloft.http.Response;

/** One route under /puppet/v3. It answers, throws a Problem, or passes the request on. */
@FunctionalInterface
public interface AgentRoute {
  /** The key is what follows the route's name and a slash in the path, and may be empty. */
  Response handle(Request request, String key, Stock stock);
}
