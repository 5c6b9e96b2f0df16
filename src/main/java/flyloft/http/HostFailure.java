package flyloft.http;

/** Carries an exception of the host's own handler back to the host, which has an answer for it. */
public final class HostFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final RuntimeException original;

  public HostFailure(RuntimeException original) {
    super(original);
    this.original = original;
  }

  RuntimeException original() {
    return original;
  }
}
