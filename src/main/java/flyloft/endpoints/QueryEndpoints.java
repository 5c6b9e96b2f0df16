package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Route;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** /query. The CLI's own command streams, and has more formats. */
final class QueryEndpoints {
  private static final int LONGEST_ANSWER = 8 << 20;

  private record Asked(@Doc("PQL, such as 'nodes[certname] {}', or AST.") JsonNode query) {}

  record QueryAnswer(@Doc("As /pdb/query/v4 gives them.") List<JsonNode> rows) {}

  private QueryEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("POST /query", NODES_READ, "Answers a PuppetDB query.")
            .applyingLimits()
            .answers(Asked.class, QueryAnswer.class, QueryEndpoints::answer));
  }

  private static QueryAnswer answer(Services services, Call call, Asked in) {
    List<JsonNode> rows = new ArrayList<>();
    AtomicLong size = new AtomicLong();
    services
        .queries()
        .forEachRow(
            in.query,
            call.caller().nodes(NODES_READ),
            row -> {
              if (size.addAndGet(Json.write(row).length) > LONGEST_ANSWER) {
                throw Problem.invalid(
                    "The answer is over %d MiB. Give the query a limit, or send it to /pdb/query/v4"
                        .formatted(LONGEST_ANSWER >> 20));
              }
              rows.add(row);
            });
    return new QueryAnswer(rows);
  }
}
