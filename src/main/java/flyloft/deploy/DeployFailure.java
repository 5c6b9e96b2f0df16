package flyloft.deploy;

/** Why a server cannot do its part, in words for the history. */
final class DeployFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  DeployFailure(String message) {
    super(message, null, false, false);
  }
}
