package flyloft.query.pql;

import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** The parser, made to stop at the first mistake and long before the stack runs out. */
final class StrictParser extends PqlParser {
  private int depth;

  StrictParser(Tokens tokens) {
    super(new CommonTokenStream(tokens));
    setErrorHandler(new NoRecovery());
  }

  @Override
  public void enterRule(ParserRuleContext rule, int state, int ruleIndex) {
    super.enterRule(rule, state, ruleIndex);
    if (nests(rule) && ++depth > Pql.MAX_DEPTH) {
      throw Mistake.at(
          getCurrentToken(),
          "The query is nested too deeply: the limit is " + Pql.MAX_DEPTH + " levels.");
    }
  }

  @Override
  public void exitRule() {
    if (nests(getContext())) {
      depth--;
    }
    super.exitRule();
  }

  /** Every cycle in the grammar passes through one of these. */
  private static boolean nests(ParserRuleContext rule) {
    return rule instanceof TermContext || rule instanceof ListContext;
  }

  private static final class NoRecovery extends DefaultErrorStrategy {
    private int tokenIndex = -1;
    private int firstState;
    private @Nullable ParserRuleContext firstRule;

    /** The first choice made at a token sees every optional part that could begin there. */
    @Override
    public void sync(Parser parser) {
      if (parser.getInputStream().index() != tokenIndex) {
        tokenIndex = parser.getInputStream().index();
        firstState = parser.getState();
        firstRule = parser.getContext();
      }
      super.sync(parser);
    }

    private IntervalSet expectedAt(Token found, IntervalSet otherwise) {
      return found.getTokenIndex() == tokenIndex
          ? _ATN.getExpectedTokens(firstState, firstRule)
          : otherwise;
    }

    @Override
    public void reportError(Parser parser, RecognitionException e) {
      throw Mistake.unexpected(
          e.getOffendingToken(), expectedAt(e.getOffendingToken(), e.getExpectedTokens()));
    }

    @Override
    protected void reportUnwantedToken(Parser parser) {
      Token found = parser.getCurrentToken();
      throw Mistake.unexpected(found, expectedAt(found, parser.getExpectedTokens()));
    }

    @Override
    protected @Nullable Token singleTokenDeletion(Parser parser) {
      return null;
    }

    @Override
    protected boolean singleTokenInsertion(Parser parser) {
      return false;
    }
  }
}
