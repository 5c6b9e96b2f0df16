package flyloft.manifests;

/** A manifest that breaks off, or that is past a limit. */
final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unreadable(String why) {
    super(why, null, false, false);
  }
}
