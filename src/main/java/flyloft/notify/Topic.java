package flyloft.notify;

import java.util.List;
import java.util.Locale;

/** What a receiver can be sent: reports, or a kind of event. */
enum Topic {
  REPORT,
  RUN_FAILED,
  CERTIFICATE_REQUESTED,
  CERTIFICATE_EXPIRING,
  JOB_ENDED,
  /** Only on demand. */
  PING;

  static final List<Topic> EVENTS =
      List.of(RUN_FAILED, CERTIFICATE_REQUESTED, CERTIFICATE_EXPIRING, JOB_ENDED);

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '.');
  }
}
