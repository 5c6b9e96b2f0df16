package flyloft.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.sandbox.AgentCalls;
import java.util.Random;
import java.util.random.RandomGenerator;

/** One machine's facts, which drift between runs as a real machine's do. */
final class LiveFacts {
  private static final int RUN_INTERVAL_SECONDS = 1800;
  private static final double MIB = 1 << 20;
  private static final double GIB = 1 << 30;

  private final ObjectNode facts;
  private final Random random;
  private int upgrades;

  LiveFacts(String certname) {
    facts = AgentCalls.facts(certname);
    random = new Random(certname.hashCode());
  }

  /** Changes a fact that every role reads: the message of the day shows it. */
  void upgrade() {
    upgrades++;
    facts
        .withObject("/os/distro")
        .put("description", "Debian GNU/Linux 12 (bookworm), build " + upgrades);
  }

  /** The facts one run interval later. */
  JsonNode next() {
    long uptime = facts.path("uptime_seconds").asLong() + RUN_INTERVAL_SECONDS + random.nextInt(9);
    drift(facts, uptime, random);
    return facts;
  }

  /** Sets the uptime, and draws a new load and a new use of memory and filesystems. */
  static void drift(ObjectNode facts, long uptimeSeconds, RandomGenerator random) {
    setUptime(facts, uptimeSeconds);
    ObjectNode load = facts.withObject("/load_averages");
    for (String period : new String[] {"1m", "5m", "15m"}) {
      load.put(period, random.nextInt(400) / 100.0);
    }
    long memory = fill(facts.withObject("/memory/system"), "total_bytes", random);
    facts.put("memoryfree", size(memory)).put("memoryfree_mb", memory / MIB);
    long swap = fill(facts.withObject("/memory/swap"), "total_bytes", random);
    facts.put("swapfree", size(swap)).put("swapfree_mb", swap / MIB);
    for (JsonNode mount : facts.path("mountpoints")) {
      if (mount.path("size_bytes").asLong() > 0) {
        fill((ObjectNode) mount, "size_bytes", random);
      }
    }
  }

  private static void setUptime(ObjectNode facts, long seconds) {
    long hours = seconds / 3600;
    long days = hours / 24;
    facts.put("uptime_seconds", seconds).put("uptime_hours", hours).put("uptime_days", days);
    facts.put("uptime", days + " days");
    ObjectNode uptime = facts.withObject("/system_uptime");
    uptime.put("seconds", seconds).put("hours", hours).put("days", days);
    uptime.put("uptime", days + " days");
  }

  /** Gives a memory or a filesystem a new usage, and returns the bytes left. */
  private static long fill(ObjectNode space, String totalField, RandomGenerator random) {
    long total = space.path(totalField).asLong();
    double share = random.nextDouble(0.1, 0.6);
    long used = (long) (total * share);
    space.put("used_bytes", used).put("used", size(used));
    space.put("available_bytes", total - used).put("available", size(total - used));
    space.put("capacity", Measurement.format("%.2f%%", share * 100));
    return total - used;
  }

  static String size(long bytes) {
    return bytes < GIB
        ? Measurement.format("%.2f MiB", bytes / MIB)
        : Measurement.format("%.2f GiB", bytes / GIB);
  }
}
