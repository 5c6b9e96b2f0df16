package flyloft.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.tokens.Token;

/**
 * Refuses what means one thing in the YAML 1.1 of Puppet Server 7, and another in the YAML 1.2 of
 * 8, such as the anchor {@code &a::b}.
 */
record StrictScanner(Scanner tokens) implements Scanner {
  @Override
  public Token getToken() {
    Token token = tokens.getToken();
    Mark end = token.getEndMark();
    String ends =
        switch (token.getTokenId()) {
          case Anchor, Alias -> " \t\r\n,]}";
          case Key -> end.getIndex() > token.getStartMark().getIndex() ? " \t\r\n" : "";
          default -> "";
        };
    int[] text = end.getBuffer();
    if (!ends.isEmpty()
        && end.getPointer() < text.length
        && ends.indexOf(text[end.getPointer()]) < 0) {
      throw new ScannerException(
          "", end, "Puppet 7 and 8 differ on an anchor, alias or ? with no space after it", end);
    }
    return token;
  }

  @Override
  public boolean checkToken(Token.ID... choices) {
    return tokens.checkToken(choices);
  }

  @Override
  public Token peekToken() {
    return tokens.peekToken();
  }

  @Override
  public void resetDocumentIndex() {
    tokens.resetDocumentIndex();
  }
}
