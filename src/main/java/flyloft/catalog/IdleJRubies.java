package flyloft.catalog;

import flyloft.http.Request;
import flyloft.http.Response;
import java.util.Optional;

/** The host's pool of JRubies, for work that no client waits for. */
public interface IdleJRubies {
  int size();

  /** How many are free; 0 while any request waits for one. */
  int idle();

  /** Has Puppet answer a request for a catalog. Empty, at once, if no JRuby is free. */
  Optional<Response> askIfIdle(Request request);
}
