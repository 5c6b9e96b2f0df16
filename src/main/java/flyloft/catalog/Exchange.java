package flyloft.catalog;

import flyloft.db.Versions;
import flyloft.http.Params;
import flyloft.http.Response;
import java.util.function.Function;

/**
 * The parts of a request for a catalog that do not pick a cached one.
 *
 * @param puppet passes the request on, for the given reason
 */
record Exchange(
    String certname,
    SentFacts sentFacts,
    Outputs outputs,
    Versions versions,
    Params params,
    boolean acceptsGzip,
    Function<String, Response> puppet) {}
