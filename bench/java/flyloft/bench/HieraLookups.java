package flyloft.bench;

import static flyloft.bench.Measurement.format;

import flyloft.catalog.Scratch;
import flyloft.hiera.Datum;
import flyloft.hiera.lookup.LiveHiera;
import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Two environments of one server take turns, so both meet the same JVM at the same warmth. The
 * catalog cache is off: every request compiles, and the tracer slows neither side.
 */
@Command(name = "hiera", description = "Lookups in Flyloft's Hiera and in YAML files.")
final class HieraLookups implements Callable<Integer> {
  @Option(names = "--keys", paramLabel = "N", description = "Keys (default 10000).")
  int keys = 10_000;

  @Option(names = "--lookups", paramLabel = "N", description = "For each compile (default 300).")
  int lookups = 300;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "For the whole run, the server's start included (default 200).")
  int seconds = 200;

  @Mixin Stacks stacks = new Stacks();

  private record Compile(double millis, double lookupMillis, String answers) {}

  private record Round(Compile yaml, Compile flyloft) {}

  private HieraSite site;
  private Scratch yaml;
  private Scratch flyloft;
  private Scratch empty;
  private Connection agent;
  private long changes;

  @Override
  public Integer call() throws IOException {
    long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    Path conf = Sandbox.ROOT.resolve("target/bench-hiera.conf");
    Files.writeString(conf, "flyloft.catalog-cache.enabled: false");
    Sandbox sandbox = stacks.start("hiera", "--conf", conf.toString());
    site = new HieraSite(keys, lookups);
    String paths =
        site.templates.stream().map(it -> '"' + it + ".yaml\"").collect(Collectors.joining(", "));
    yaml = environment(sandbox, "version: 5\nhierarchy: [{name: All, paths: [" + paths + "]}]");
    flyloft = environment(sandbox, LiveHiera.HIERA_YAML);
    empty = environment(sandbox, "version: 5\nhierarchy: []");
    for (int level = 0; level < site.names.size(); level++) {
      writeYaml(level);
    }
    try (LiveHiera hiera = new LiveHiera(sandbox);
        Connection connection = sandbox.node(HieraSite.NODE).connect()) {
      agent = connection;
      hiera.put(site.items());
      IntConsumer edit =
          round -> {
            int level = round % site.names.size();
            Datum changed = site.change(level, ++changes);
            writeYaml(level);
            hiera.put(changed);
          };
      Call flush =
          Call.of(
              "DELETE", "/puppet-admin-api/v1/environment-cache?environment=" + yaml.environment);
      IntConsumer deploy = edit.andThen(round -> sandbox.admin().send(flush).orThrow());

      List<Round> steady = new ArrayList<>();
      List<Round> edited = new ArrayList<>();
      List<Round> deployed = new ArrayList<>();
      List<Compile> floor = new ArrayList<>();
      for (int number = 0; number < 2 || System.nanoTime() < end; number++) {
        steady.add(round(number, round -> {}));
        edited.add(round(number, edit));
        deployed.add(round(number, deploy));
        floor.add(compile(empty));
      }
      System.out.print(
          format(
              "%n%s; %d keys, %d lookups a compile; medians of the later half of %d rounds, in ms"
                  + "%n%n| Before the compile | YAML's lookups | Flyloft's | ratio |"
                  + " YAML's request | Flyloft's | ratio |%n|---|--:|--:|--:|--:|--:|--:|%n%s%s%s",
              stacks,
              keys,
              lookups,
              steady.size(),
              row("Nothing changes", steady),
              row("A value changes; YAML is edited in place", edited),
              row("A value changes; YAML is deployed and flushed", deployed)));
      System.out.print(
          format(
              "%nThe same lookups in an empty hierarchy take %.1f ms.%n",
              median(floor.subList(floor.size() / 2, floor.size()), Compile::lookupMillis)));
    }
    stacks.finish();
    return 0;
  }

  private Scratch environment(Sandbox sandbox, String hieraYaml) {
    Scratch scratch = new Scratch(sandbox, HieraSite.NODE, site.manifest());
    scratch.write("hiera.yaml", hieraYaml);
    HieraSite.FACTS.forEach(fact -> scratch.facts.put(fact, "a"));
    return scratch;
  }

  private void writeYaml(int level) {
    yaml.write("data/" + site.names.get(level) + ".yaml", new Yaml().dumpAsMap(site.at(level)));
  }

  /** Flyloft goes first, which leaves it no time to catch up with the change unseen. */
  private Round round(int number, IntConsumer before) {
    before.accept(number);
    Compile ours = compile(flyloft);
    Compile theirs = compile(yaml);
    if (!ours.answers.equals(theirs.answers)) {
      throw new IllegalStateException("the two sides gave different answers");
    }
    return new Round(theirs, ours);
  }

  private Compile compile(Scratch side) {
    Call call = side.call();
    long began = System.nanoTime();
    String[] shown = Scratch.shown(agent.send(call)).split(" ");
    double millis = (System.nanoTime() - began) / 1e6;
    return new Compile(millis, Double.parseDouble(shown[0]) * 1000, shown[1]);
  }

  private static String row(String label, List<Round> rounds) {
    List<Round> all = rounds.subList(rounds.size() / 2, rounds.size());
    return format(
        "| %s | %s | %s |%n",
        label, cells(all, Compile::lookupMillis), cells(all, Compile::millis));
  }

  private static String cells(List<Round> all, ToDoubleFunction<Compile> figure) {
    double theirs = median(all.stream().map(Round::yaml).toList(), figure);
    double ours = median(all.stream().map(Round::flyloft).toList(), figure);
    return format("%.1f | %.1f | %.1f", theirs, ours, theirs / ours);
  }

  private static double median(List<Compile> compiles, ToDoubleFunction<Compile> figure) {
    return compiles.stream().mapToDouble(figure).sorted().toArray()[compiles.size() / 2];
  }
}
