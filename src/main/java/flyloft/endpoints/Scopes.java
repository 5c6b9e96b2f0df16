package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Permission;
import flyloft.api.Call;
import flyloft.http.Problem;
import flyloft.nodes.Nodes;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import flyloft.rules.Rule;
import flyloft.rules.RuleSql;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the endpoints on nodes share: the caller's nodes, narrowed by a rule that they give. */
final class Scopes {
  static final String NODE = "The node's certname.";
  static final String RULE = "Only the nodes that match, such as 'os.family = Debian'.";
  static final String QUERY = "Only the nodes that a PQL or AST query finds, by their certname.";
  static final String ENVIRONMENT = "Only in this environment.";

  private Scopes() {}

  /** A rule reads facts, so it finds only nodes that the caller may also read. */
  static NodeScope of(
      Services services, Call call, Permission permission, @Nullable JsonNode rule) {
    NodeScope granted = call.caller().nodes(permission);
    if (rule == null) {
      return granted;
    }
    NodeScope readable =
        permission == NODES_READ ? granted : granted.and(call.caller().nodes(NODES_READ));
    Rule parsed = Rule.parse(rule);
    return readable.and(services.queries().read(db -> RuleSql.checkedScope(db, parsed)));
  }

  /** The nodes that a query finds now, among those that the caller may read. */
  static NodeScope foundBy(Services services, Call call, @Nullable JsonNode query) {
    if (query == null) {
      return NodeScope.ALL;
    }
    Set<String> names = new HashSet<>();
    services
        .queries()
        .forEachRow(
            query,
            call.caller().nodes(NODES_READ),
            row -> {
              if (!row.path("certname").isTextual()) {
                throw Problem.invalid(
                    "'query' must give each row's certname, as nodes[certname] { ... } does");
              }
              names.add(row.path("certname").asText());
            });
    return NodeScope.named(names);
  }

  static Rows readable(Services services, Call call, @Nullable JsonNode rule) {
    return new Rows(services.queries(), of(services, call, NODES_READ, rule));
  }

  static Nodes changeable(Services services, Call call, NodeScope scope) {
    return new Nodes(services.database(), services.inventory(), call.actor(), scope);
  }
}
