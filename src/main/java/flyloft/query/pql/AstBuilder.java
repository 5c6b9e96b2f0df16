package flyloft.query.pql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import flyloft.query.pql.PqlParser.ClauseContext;
import flyloft.query.pql.PqlParser.ColumnContext;
import flyloft.query.pql.PqlParser.ColumnsContext;
import flyloft.query.pql.PqlParser.ConjunctionContext;
import flyloft.query.pql.PqlParser.DisjunctionContext;
import flyloft.query.pql.PqlParser.ListContext;
import flyloft.query.pql.PqlParser.LiteralContext;
import flyloft.query.pql.PqlParser.OrderingContext;
import flyloft.query.pql.PqlParser.QueryContext;
import flyloft.query.pql.PqlParser.SourceContext;
import flyloft.query.pql.PqlParser.TermContext;
import flyloft.query.pql.PqlParser.TestContext;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Turns the parse tree into the AST that PuppetDB makes of the same text. */
final class AstBuilder {
  private static final List<String> ENTITIES =
      List.of(
          "catalog_changes",
          "catalogs",
          "edges",
          "environments",
          "events",
          "fact_changes",
          "fact_contents",
          "fact_paths",
          "facts",
          "factsets",
          "inventory",
          "nodes",
          "package_inventory",
          "packages",
          "reports",
          "resources");
  private static final List<String> FUNCTIONS =
      List.of("avg", "count", "max", "min", "sum", "to_string");

  private AstBuilder() {}

  /** The filter and the grouping go inside the extract, if there is one. Paging never does. */
  static JsonNode query(QueryContext query) {
    ArrayNode from = node("from").add(oneOf(ENTITIES, query.entity, "an entity"));
    ArrayNode selection = from;
    if (query.extract != null) {
      selection = from.addArray().add("extract");
      selection.add(query.columns() == null ? from.arrayNode() : columns(query.columns()));
    }
    if (query.disjunction() != null) {
      selection.add(disjunction(query.disjunction()));
    }
    for (ClauseContext clause : query.clause()) {
      switch (clause.keyword.getType()) {
        case PqlLexer.GROUP_BY -> selection.add(node("group_by").addAll(columns(clause.columns())));
        case PqlLexer.ORDER_BY ->
            from.add(node("order_by").add(each(clause.ordering(), AstBuilder::ordering)));
        default -> from.add(node(clause.keyword.getText()).add(value(clause.INTEGER())));
      }
    }
    return from;
  }

  private static JsonNode disjunction(DisjunctionContext disjunction) {
    return joined("or", each(disjunction.conjunction(), AstBuilder::conjunction));
  }

  private static JsonNode conjunction(ConjunctionContext conjunction) {
    return joined("and", each(conjunction.term(), AstBuilder::term));
  }

  private static JsonNode joined(String operator, ArrayNode terms) {
    return terms.size() == 1 ? terms.get(0) : node(operator).addAll(terms);
  }

  private static JsonNode term(TermContext term) {
    if (term.negated != null) {
      return node("not").add(term(term.negated));
    }
    if (term.grouped != null) {
      return disjunction(term.grouped);
    }
    if (term.columns() != null) {
      return node("in").add(columns(term.columns())).add(source(term.source()));
    }
    if (term.test() != null) {
      return test(term.name.getText(), term.test());
    }
    ArrayNode subquery = node("subquery").add(oneOf(ENTITIES, term.name, "an entity"));
    DisjunctionContext filter = term.subquery().disjunction();
    return filter == null ? subquery : subquery.add(disjunction(filter));
  }

  private static JsonNode test(String field, TestContext test) {
    String operator = test.operator.getText();
    return switch (operator) {
      case "=" -> node("=").add(field).add(literal(test.literal()));
      case "!=", "!~" ->
          node("not").add(node(operator.substring(1)).add(field).add(literal(test.literal())));
      case "~>" -> node("~>").add(field).add(each(test.STRING(), AstBuilder::value));
      case "in" -> node("in").add(field).add(source(test.source()));
      case "is null", "is not null" -> node("null?").add(field).add(operator.equals("is null"));
      default -> node(operator).add(field).add(Literals.of(test.getStop()));
    };
  }

  private static JsonNode source(SourceContext source) {
    return source.query() != null ? query(source.query()) : node("array").add(list(source.list()));
  }

  private static JsonNode literal(LiteralContext literal) {
    return literal.list() != null ? list(literal.list()) : Literals.of(literal.getStart());
  }

  private static ArrayNode list(ListContext list) {
    return each(list.literal(), AstBuilder::literal);
  }

  private static ArrayNode columns(ColumnsContext columns) {
    return each(columns.column(), AstBuilder::column);
  }

  private static JsonNode column(ColumnContext column) {
    if (column.arguments() == null) {
      return Literals.of(column.name);
    }
    ArrayNode call = node("function").add(oneOf(FUNCTIONS, column.name, "a function"));
    // Arguments alternate with the punctuation around them.
    for (int i = 1; i < column.arguments().getChildCount() - 1; i += 2) {
      call.add(value((TerminalNode) column.arguments().getChild(i)));
    }
    return call;
  }

  /** A function is ordered by the key of its result, which is its name. */
  private static JsonNode ordering(OrderingContext ordering) {
    JsonNode column = column(ordering.column());
    JsonNode key = column.isArray() ? column.get(1) : column;
    return ordering.direction == null ? key : node(key.asText()).add(ordering.direction.getText());
  }

  private static String oneOf(List<String> valid, Token name, String kind) {
    if (!valid.contains(name.getText())) {
      throw Mistake.at(
          name,
          Mistake.quote(name)
              + " is not "
              + kind
              + ". Use one of: "
              + String.join(", ", valid)
              + ".");
    }
    return name.getText();
  }

  private static JsonNode value(TerminalNode terminal) {
    return Literals.of(terminal.getSymbol());
  }

  private static <T> ArrayNode each(List<T> parts, Function<T, JsonNode> convert) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode(parts.size());
    parts.forEach(part -> array.add(convert.apply(part)));
    return array;
  }

  private static ArrayNode node(String head) {
    return JsonNodeFactory.instance.arrayNode().add(head);
  }
}
