package flyloft.bench;

import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What all of a sandbox's processes and their descendants use, as /proc tells it. */
record ServerProcesses(Sandbox sandbox) {
  // Postgres is first because it may descend from the server, and is counted once.
  private static final List<String> NAMES = List.of("postgres", "puppetdb", "server1");
  private static final double TICKS_PER_SECOND = 100;
  private static final Pattern JIT_THREAD = Pattern.compile("\\(C[12] CompilerThre");
  private static final Pattern RESIDENT_KB = Pattern.compile("(?m)^(?:Pss|VmRSS):\\s+(\\d+) kB");

  /** CPU time so far by process name: with children that have exited, without JIT compilers. */
  Map<String, Double> cpuSeconds() {
    Map<String, Double> seconds = new LinkedHashMap<>();
    families()
        .forEach(
            (name, family) ->
                seconds.put(
                    name,
                    family.stream().mapToLong(ServerProcesses::ticks).sum() / TICKS_PER_SECOND));
    return seconds;
  }

  /** Pages that processes share, such as Postgres's buffers, count once where the kernel tells. */
  long residentBytes() {
    return families().values().stream()
        .flatMap(List::stream)
        .flatMap(
            process ->
                read(process.resolve("smaps_rollup"))
                    .or(() -> read(process.resolve("status")))
                    .stream())
        .map(RESIDENT_KB::matcher)
        .filter(Matcher::find)
        .mapToLong(match -> Long.parseLong(match.group(1)) * 1024)
        .sum();
  }

  private Map<String, List<Path>> families() {
    Map<String, List<Path>> families = new LinkedHashMap<>();
    Set<Long> seen = new HashSet<>();
    for (String name : NAMES) {
      Optional<ProcessHandle> head = sandbox.process(name);
      if (head.isPresent()) {
        families.put(
            name,
            Stream.concat(head.stream(), head.get().descendants())
                .map(ProcessHandle::pid)
                .filter(seen::add)
                .map(pid -> Path.of("/proc/" + pid))
                .toList());
      }
    }
    return families;
  }

  private static long ticks(Path process) {
    long all = read(process.resolve("stat")).map(stat -> sumOfTimes(stat, 4)).orElse(0L);
    try (Stream<Path> threads = Files.list(process.resolve("task"))) {
      return all
          - threads
              .flatMap(thread -> read(thread.resolve("stat")).stream())
              .filter(stat -> JIT_THREAD.matcher(stat).find())
              .mapToLong(stat -> sumOfTimes(stat, 2))
              .sum();
    } catch (IOException exited) {
      return all;
    }
  }

  /** Adds the first {@code count} of utime, stime, cutime and cstime. */
  private static long sumOfTimes(String stat, int count) {
    String afterName = stat.substring(stat.lastIndexOf(')') + 2);
    return Stream.of(afterName.split(" ")).skip(11).limit(count).mapToLong(Long::parseLong).sum();
  }

  private static Optional<String> read(Path file) {
    try {
      return Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1));
    } catch (IOException exitedOrPrivate) {
      return Optional.empty();
    }
  }
}
