package flyloft.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;

/** One agent run of a {@link Fleet}: what its facts, catalog and report have in common. */
record Run(Machine machine, int number, Instant start) {
  static final int INTERVAL_SECONDS = 1800;
  private static final int LONGEST_SECONDS = 120;
  private static final DateTimeFormatter WIRE_TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSSxxx").withZone(ZoneOffset.UTC);

  static Run of(Machine machine, int number, Instant now) {
    int splay = machine.random("splay").nextInt(LONGEST_SECONDS, INTERVAL_SECONDS);
    Instant due =
        now.truncatedTo(ChronoUnit.SECONDS).plusSeconds((long) number * INTERVAL_SECONDS - splay);
    return new Run(
        machine, number, due.plusNanos(machine.random("start" + number).nextInt(1_000_000_000)));
  }

  SplittableRandom random(String purpose) {
    return Machine.random(machine.random(purpose).nextLong(), number);
  }

  /** That many seconds into the run, as the terminus writes a time. */
  String time(double seconds) {
    return WIRE_TIME.format(start.plusNanos((long) (seconds * 1e9)));
  }

  /** Without a config_version script, a catalog's version is the time of its compile. */
  String version() {
    return Long.toString(start.getEpochSecond() + 3);
  }

  /** The fields of every command, for one that is sent that many seconds into the run. */
  ObjectNode header(double seconds) {
    return Json.object()
        .put("certname", machine.certname())
        .put("environment", machine.environment())
        .put("producer_timestamp", time(seconds))
        .put("producer", producer());
  }

  /** Those fields, and the ids that tie a report to its catalog. */
  ObjectNode headerWithIds(double seconds) {
    SplittableRandom random = random("ids");
    return header(seconds)
        .put("transaction_uuid", Machine.uuid(random))
        .put("catalog_uuid", Machine.uuid(random))
        .putNull("code_id")
        .putNull("job_id");
  }

  String producer() {
    return "puppet" + random("producer").nextInt(1, 3) + "." + machine.domain();
  }
}
