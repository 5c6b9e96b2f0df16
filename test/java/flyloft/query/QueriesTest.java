package flyloft.query;

import static flyloft.query.TestQueries.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.inventory.CommandType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the comparison with PuppetDB cannot show. */
class QueriesTest {
  private final TestQueries site = new TestQueries(3, "");

  @AfterEach
  void close() {
    site.close();
  }

  private String answer(String pql) {
    return new String(site.queries.answer(TextNode.valueOf(pql), NodeScope.ALL), UTF_8);
  }

  @Test
  void anAnswerDoesNotDependOnWhereRowsLie() {
    List<String> asked =
        List.of(
            "nodes {}",
            "inventory {}",
            "factsets[facts] {}",
            "facts { name ~ '^os' order by environment limit 2 }",
            "nodes[certname] { certname in facts[certname] { name = 'os' limit 1 } }",
            "resources[type, count()] { group by type }",
            "catalogs {}");
    List<String> before = asked.stream().map(this::answer).toList();

    site.database.run(
        db -> {
          for (String table : List.of("node", "resource", "fact", "catalog_resource")) {
            String key = table.equals("node") || table.equals("resource") ? "id" : "node_id";
            db.execute("CREATE INDEX backwards_%s ON %1$s (%s DESC)".formatted(table, key));
            db.execute("CLUSTER %s USING backwards_%1$s".formatted(table));
          }
        });

    assertThat(asked.stream().map(this::answer)).containsExactlyElementsOf(before);
  }

  @Test
  void rowsAreHandedOverOneByOne() {
    List<JsonNode> rows = new ArrayList<>();

    site.queries.forEachRow(json("['from','resources']"), NodeScope.ALL, rows::add);

    assertThat(rows).containsExactlyInAnyOrderElementsOf(site.rows("resources {}"));
  }

  @Test
  void historyShowsWhatChanged() {
    ObjectNode facts = site.fleet.facts(0, 1);
    facts.withObject("/values").put("rack", "r12");
    site.apply(CommandType.REPLACE_FACTS, facts);
    ObjectNode catalog = site.fleet.catalog(0, 1);
    catalog
        .withArray("/resources")
        .add(json("{'type':'Notify','title':'new','tags':[],'exported':false,'parameters':{}}"));
    site.apply(CommandType.REPLACE_CATALOG, catalog);

    assertThat(site.rows("fact_changes[new_value] { name = 'rack' }"))
        .isEqualTo(json("[{'new_value':'r12'}]"));
    JsonNode changes = site.rows("catalog_changes {}");
    assertThat(changes.findValuesAsText("certname")).containsExactly(site.fleet.certname(0));
    assertThat(changes.at("/0/added").findValuesAsText("title")).containsExactly("new");
    assertThat(changes.at("/0/removed")).isEqualTo(json("[]"));
  }

  @Test
  void oddTextIsFoundAndShownAsItWasStored() {
    String odd = "it's \"$1\" ? {a,b} \\u0000 \\ \t\1 ";
    ObjectNode facts = site.fleet.facts(0, 1);
    facts.withObject("/values").put(odd + "\0", odd + "\0");
    site.apply(CommandType.REPLACE_FACTS, facts);
    JsonNode values = Ast.of("array", Ast.of(odd + "\0", "other"));
    JsonNode filter = Ast.of("and", Ast.of("in", "name", values), Ast.of("in", "value", values));

    JsonNode rows = site.rows(Ast.of("from", "facts", filter).toString());

    assertThat(rows.findValuesAsText("name")).containsExactly(odd + "\uFFFD");
    assertThat(rows.findValuesAsText("value")).containsExactly(odd + "\uFFFD");
  }

  @Test
  void aFactsNameMayBeAPath() {
    String query = "[\"from\",\"nodes\",[\"~\",[\"fact\",\"os.family\"],\".\"]]";

    assertThat(site.rows(query)).hasSize(3);
  }
}
