package flyloft.files;

/** Ends the work on a request that is to be passed on. */
final class LeftToPuppet extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;

  private LeftToPuppet(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  /** An unknown parameter, or a value that Puppet refuses or converts. */
  static LeftToPuppet parameter() {
    return new LeftToPuppet("parameter");
  }

  static LeftToPuppet format() {
    return new LeftToPuppet("format");
  }

  /** An environment whose configuration Puppet refuses, or might read differently. */
  static LeftToPuppet environment() {
    return new LeftToPuppet("environment");
  }

  static LeftToPuppet mount() {
    return new LeftToPuppet("mount");
  }

  /** A path that is not plain, or not valid text. */
  static LeftToPuppet path() {
    return new LeftToPuppet("path");
  }

  /** A file that cannot be read or described, such as a device or a dangling link to follow. */
  static LeftToPuppet unservable() {
    return new LeftToPuppet("unservable");
  }

  static LeftToPuppet tooManyFiles() {
    return new LeftToPuppet("too-many-files");
  }

  String reason() {
    return reason;
  }
}
