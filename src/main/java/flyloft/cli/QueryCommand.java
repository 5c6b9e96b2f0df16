package flyloft.cli;

import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft query} */
@Command(name = "query", description = "Answers a PuppetDB query.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class QueryCommand extends InventoryAction {
  private static final int ROWS_BETWEEN_CHECKS = 256;

  enum Format {
    TABLE,
    JSON,
    CSV
  }

  @Parameters(paramLabel = "QUERY", description = "PQL, such as 'nodes[certname] {}', or AST.")
  private String query;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), json or csv.")
  private Format format = Format.TABLE;

  @Option(names = "--json", description = "The same as --format json.")
  private boolean json;

  private long rows;

  @Override
  int run(Settings settings, Database database) {
    RowPrinter printer =
        switch (json ? Format.JSON : format) {
          case TABLE -> new TablePrinter(out());
          case JSON -> new JsonPrinter(out());
          case CSV -> new CsvPrinter(out());
        };
    try (Queries queries = new Queries(settings, database)) {
      queries.forEachRow(
          TextNode.valueOf(query),
          NodeScope.ALL,
          row -> {
            printer.print(row);
            if (++rows % ROWS_BETWEEN_CHECKS == 0) {
              requireWritten();
            }
          });
    }
    printer.finish();
    requireWritten();
    return 0;
  }

  // A PrintWriter keeps quiet about a full disk or a closed pipe.
  private void requireWritten() {
    if (out().checkError()) {
      throw new IllegalStateException("The answer could not be written in full");
    }
  }
}
