package flyloft.api;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.http.Precondition;
import java.util.Map;

/**
 * What an endpoint knows of a request besides its input.
 *
 * @param headers by lower-case name; none from the CLI
 */
public record Call(
    Caller caller, Paging paging, Precondition precondition, Map<String, String> headers) {
  public Actor actor() {
    return caller.actor();
  }
}
