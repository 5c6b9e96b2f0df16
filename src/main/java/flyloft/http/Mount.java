package flyloft.http;

import java.util.function.Function;

/**
 * A handler for a path on the host's port, and for all below it. The longest path wins.
 *
 * @param handler gets what auth.conf allows, with its path as it was sent. It may answer with an
 *     {@link EventStream}.
 */
public record Mount(String path, Function<Request, Response> handler) {}
