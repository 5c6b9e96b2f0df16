package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.inventory.Deactivation;
import flyloft.inventory.Inventory;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft node} */
@Command(
    name = "node",
    description = "Shows, deactivates and removes nodes.",
    subcommands = {NodeCommand.Status.class, NodeCommand.Deactivate.class, NodeDecommission.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class NodeCommand {
  static Problem unknown(String name) {
    return Problem.notFound("No information is known about node " + name);
  }

  @Command(name = "status", description = "Shows whether a node is active, and its latest run.")
  static final class Status extends InventoryAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Override
    int run(Settings settings, Database database) {
      JsonNode node =
          database.query(db -> NodeStatusStore.find(db, name)).orElseThrow(() -> unknown(name));
      if (json) {
        out().println(node.toPrettyString());
        return 0;
      }
      out().println(Terminal.line(name + " is " + state(node)));
      line("Facts", node, "facts_timestamp", "facts_environment");
      line("Catalog", node, "catalog_timestamp", "catalog_environment");
      line("Report", node, "report_timestamp", "latest_report_status");
      return 0;
    }

    private static String state(JsonNode node) {
      for (String state : List.of("deactivated", "expired")) {
        if (node.hasNonNull(state)) {
          return state + " since " + node.path(state).asText();
        }
      }
      return "active";
    }

    private void line(String label, JsonNode node, String time, String detail) {
      String text =
          node.hasNonNull(time)
              ? node.path(time).asText() + "  " + node.path(detail).asText("")
              : "none";
      out().printf("  %-8s %s%n", label, Terminal.line(text.strip()));
    }
  }

  @Command(
      name = "deactivate",
      description = "Hides nodes and their exported resources, until they next run.")
  static final class Deactivate extends InventoryAction {
    @Parameters(arity = "1..*", paramLabel = "NAME")
    private List<String> names;

    @Override
    int run(Settings settings, Database database) {
      Inventory inventory = inventory(settings, database);
      int status = 0;
      for (String name : names) {
        Optional<JsonNode> node = database.query(db -> NodeStatusStore.find(db, name));
        if (node.isEmpty()) {
          err().println("Error: " + unknown(name).getMessage());
          status = 1;
        } else if (node.get().hasNonNull("deactivated")) {
          out().println(name + " was already deactivated");
        } else {
          inventory.saveLive(new Deactivation(name, inventory.now()));
          out().println("Deactivated " + name);
        }
      }
      return status;
    }
  }
}
