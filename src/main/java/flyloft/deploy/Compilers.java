package flyloft.deploy;

import java.time.Duration;

/** The host's JRubies. The shim implements it. */
public interface Compilers {
  /**
   * Does the work once no JRuby is in use, and lends none meanwhile.
   *
   * @return false, with the work not done, if one was still in use after that long
   */
  boolean whileIdle(Duration patience, Runnable work) throws InterruptedException;

  /** As {@code DELETE /puppet-admin-api/v1/environment-cache}. */
  void flush(String environment);
}
