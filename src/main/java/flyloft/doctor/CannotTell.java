package flyloft.doctor;

/** Ends a check that lacks what it needs, which then counts as skipped. */
final class CannotTell extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CannotTell(String why) {
    super(why);
  }

  static CannotTell untilPassed(String check) {
    return new CannotTell("It needs the " + check + " check to pass.");
  }
}
