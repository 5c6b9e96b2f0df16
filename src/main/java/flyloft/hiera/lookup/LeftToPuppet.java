package flyloft.hiera.lookup;

/** A merge that fails in Puppet, or whose result depends on its Ruby. The message has no value. */
final class LeftToPuppet extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LeftToPuppet(String why) {
    super(why, null, false, false);
  }
}
