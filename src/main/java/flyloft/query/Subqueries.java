package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;

/** Compiles {@code in} with a query, and {@code subquery}. */
record Subqueries(SqlCompiler compiler, Table table, int depth, boolean required) {
  Sql explicit(JsonNode fields, JsonNode query) {
    return in(Ast.columns(fields), Select.ofSubquery(query));
  }

  Sql implicit(JsonNode clause) {
    Entity inner = Entities.named(Ast.text(clause.get(1), "an entity's name"));
    Relationship on = Relationship.between(table.entity(), inner);
    return in(
        names(on.outer()),
        Select.all(inner).where(Ast.from(clause, 2)).extracting(names(on.inner())));
  }

  private static List<JsonNode> names(List<String> fields) {
    return fields.stream().<JsonNode>map(TextNode::valueOf).toList();
  }

  private Sql in(List<JsonNode> fields, Select select) {
    compiler.countSubquery();
    if (fields.isEmpty() || fields.size() != select.columns().size()) {
      throw Problem.invalid(
          "'in' compares %d fields, but its subquery extracts %d."
              .formatted(fields.size(), select.columns().size()));
    }
    Page page = compiler.page(select, depth);
    List<Sql> ours = new ArrayList<>();
    List<Sql> theirs = new ArrayList<>();
    for (int place = 0; place < fields.size(); place++) {
      JsonNode field = fields.get(place);
      if (isCertname(field) && isCertname(select.columns().get(place)) && !page.isGrouped()) {
        ours.add(table.nodeId());
        theirs.add(page.carry(page.table().nodeId()));
        continue;
      }
      Column outer = Column.named(table, Ast.text(field, "a field's name")).byValue();
      Column inner = Column.of(page.table(), select.columns().get(place)).byValue();
      Sql converted = inner.type().as(outer.type(), page.carry(inner.sql()));
      if (converted == null) {
        throw outer.refuses(Ast.quote(inner.key()) + ", which is " + inner.type().description());
      }
      ours.add(outer.sql());
      theirs.add(converted);
    }
    // Where Postgres cannot join, it hashes only an answer that it expects to be small.
    return Sql.of(
        "($1) IN (SELECT " + (required ? "" : "DISTINCT ") + "$2 FROM ($3) AS page)",
        Sql.join(", ", ours),
        Sql.join(", ", theirs),
        page.sql());
  }

  private static boolean isCertname(JsonNode column) {
    return column.asText().equals("certname");
  }
}
