package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Permission;
import flyloft.api.Call;
import flyloft.nodes.Nodes;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import flyloft.rules.Rule;
import flyloft.rules.RuleSql;
import org.jspecify.annotations.Nullable;

/** What the endpoints on nodes share: the caller's nodes, narrowed by a rule that they give. */
final class Scopes {
  static final String NODE = "The node's certname.";
  static final String RULE = "Only the nodes that match, such as 'os.family = Debian'.";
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

  static Rows readable(Services services, Call call, @Nullable JsonNode rule) {
    return new Rows(services.queries(), of(services, call, NODES_READ, rule));
  }

  static Nodes changeable(Services services, Call call, NodeScope scope) {
    return new Nodes(services.database(), services.inventory(), call.actor(), scope);
  }
}
