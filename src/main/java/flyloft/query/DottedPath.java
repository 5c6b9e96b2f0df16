package flyloft.query;

import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;

/** A field's name taken apart, as in {@code facts.disks."sd.a".parts[0].match("size.*")}. */
record DottedPath(String root, List<Step> steps) {
  static final int MAX_STEPS = 100;

  private static final String MATCH = "match(\"";

  /** What a step's text is. */
  enum Kind {
    KEY,
    INDEX,
    MATCH
  }

  /** One step down from the root. */
  record Step(Kind kind, String text) {}

  static DottedPath parse(String field) {
    int at = segmentEnd(field, 0);
    String root = field.substring(0, at);
    List<Step> steps = new ArrayList<>();
    while (at < field.length()) {
      at = segment(field, at + 1, steps);
      if (steps.size() > MAX_STEPS) {
        throw Problem.invalid(Ast.quote(field) + " has more than " + MAX_STEPS + " steps.");
      }
    }
    return new DottedPath(root, steps);
  }

  boolean has(Kind kind) {
    return steps.stream().anyMatch(step -> step.kind() == kind);
  }

  /** Adds the steps of the segment at {@code start}, and returns where it ends. */
  private static int segment(String field, int start, List<Step> steps) {
    if (segmentEnd(field, start) == start || field.startsWith("\"\"", start)) {
      throw Problem.invalid(
          Ast.quote(field) + " has an empty step at character " + (start + 1) + ".");
    }
    int close = field.startsWith(MATCH, start) ? closing(field, start + MATCH.length(), "\")") : -1;
    if (close >= 0) {
      steps.add(new Step(Kind.MATCH, field.substring(start + MATCH.length(), close)));
      return indexes(field, close + 2, steps);
    }
    close = field.charAt(start) == '"' ? closing(field, start + 1, "\"") : -1;
    if (close >= 0) {
      steps.add(new Step(Kind.KEY, field.substring(start + 1, close)));
      return indexes(field, close + 1, steps);
    }
    int keyEnd = beforeIndexes(field, start + 1, segmentEnd(field, start));
    steps.add(new Step(Kind.KEY, field.substring(start, keyEnd)));
    return indexes(field, keyEnd, steps);
  }

  /** The first unescaped mark with nothing but indexes after it in its segment, or -1. */
  private static int closing(String field, int start, String mark) {
    for (int from = start + 1; from < field.length(); ) {
      int end = segmentEnd(field, from);
      int at = beforeIndexes(field, from, end) - mark.length();
      if (at >= from && field.startsWith(mark, at) && field.charAt(at - 1) != '\\') {
        return at;
      }
      from = end + 1;
    }
    return -1;
  }

  /** Where the run of {@code [n]} that ends at {@code end} begins, from {@code least} on. */
  private static int beforeIndexes(String field, int least, int end) {
    int begin = end;
    while (begin > least && field.charAt(begin - 1) == ']') {
      int open = begin - 2;
      while (open >= least && field.charAt(open) >= '0' && field.charAt(open) <= '9') {
        open--;
      }
      if (open < least || open == begin - 2 || field.charAt(open) != '[') {
        break;
      }
      begin = open;
    }
    return begin;
  }

  private static int indexes(String field, int start, List<Step> steps) {
    int at = start;
    while (at < field.length() && field.charAt(at) == '[') {
      int close = field.indexOf(']', at);
      String digits = field.substring(at + 1, close);
      if (digits.length() > 9) {
        throw Problem.invalid(Ast.quote(field) + " has an index of more than nine digits.");
      }
      steps.add(new Step(Kind.INDEX, digits));
      at = close + 1;
    }
    return at;
  }

  private static int segmentEnd(String field, int start) {
    int dot = field.indexOf('.', start);
    return dot < 0 ? field.length() : dot;
  }
}
