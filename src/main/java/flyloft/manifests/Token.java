package flyloft.manifests;

/**
 * A piece of a manifest, and where it is.
 *
 * @param text a string's value, a regex's source, a variable's name, or else as it is written
 */
record Token(Kind kind, String text, int start, int end) {
  enum Kind {
    WORD,
    TYPE,
    VARIABLE,
    NUMBER,
    STRING,
    /** A heredoc, or a string that interpolates. */
    COMPUTED,
    REGEX,
    SIGN,
    END
  }

  boolean is(String wordOrSign) {
    return (kind == Kind.WORD || kind == Kind.SIGN) && text.equals(wordOrSign);
  }

  /** By how much it changes the nesting of brackets. */
  int nesting() {
    return kind != Kind.SIGN ? 0 : "([{".contains(text) ? 1 : ")]}".contains(text) ? -1 : 0;
  }
}
