package flyloft.bench;

import static flyloft.bench.Measurement.format;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The servers' memory after a full collection, in MiB. A heap that was touched before can fill
 * without the resident size growing, so both count.
 */
record Footprint(double liveHeap, double resident) {
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)$");
  private static final double MIB = 1 << 20;

  static Footprint of(Sandbox sandbox) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin/jcmd");
    long pid = sandbox.process("server1").orElseThrow().pid();
    String histogram = Outcome.run("" + jcmd, "" + pid, "GC.class_histogram").orThrow().output();
    Matcher total = TOTAL.matcher(histogram);
    if (!total.find()) {
      throw new IllegalStateException("jcmd gave no total: " + histogram);
    }
    return new Footprint(
        Long.parseLong(total.group(1)) / MIB, new ServerProcesses(sandbox).residentBytes() / MIB);
  }

  String beyond(Footprint before) {
    double heap = liveHeap - before.liveHeap;
    double more = resident - before.resident;
    return format(
        "live heap %.0f MiB (%+.0f), resident %.0f MiB (%+.0f): at most %.0f MiB more",
        liveHeap, heap, resident, more, heap + Math.max(0, more));
  }
}
