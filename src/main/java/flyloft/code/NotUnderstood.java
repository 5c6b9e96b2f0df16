package flyloft.code;

/** Something that Puppet refuses, or might read otherwise than Flyloft would. */
final class NotUnderstood extends Exception {
  private static final long serialVersionUID = 1L;

  NotUnderstood(String message) {
    super(message, null, false, false);
  }
}
