package flyloft.archive;

/** An entry that could not be imported. Both texts are safe for a terminal or a log. */
public record Rejection(String entry, String reason) {
  private static final int LONGEST = 500;

  public Rejection {
    entry = printable(entry);
    reason = printable(reason);
  }

  /** Foreign text as one short line, without control characters. */
  public static String printable(String text) {
    String shortened = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    return shortened.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }

  @Override
  public String toString() {
    return entry + ": " + reason;
  }
}
