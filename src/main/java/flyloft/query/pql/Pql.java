package flyloft.query.pql;

import com.fasterxml.jackson.databind.JsonNode;

/** The Puppet Query Language. */
public final class Pql {
  /** How deep parentheses, negations, subqueries and lists may nest, all counted together. */
  public static final int MAX_DEPTH = 100;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private Pql() {}

  /**
   * Returns the query as PuppetDB's AST, a {@code from}.
   *
   * @throws flyloft.http.Problem a 400 that shows where the mistake is
   */
  public static JsonNode parse(String text) {
    String clean = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    return AstBuilder.query(new StrictParser(new Tokens(clean)).statement().query());
  }
}
