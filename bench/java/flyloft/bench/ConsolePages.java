package flyloft.bench;

import flyloft.access.Permission;
import flyloft.console.Pages;
import flyloft.console.Visitor;
import flyloft.console.web.Url;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Every page of the console, at one size and at ten times that. */
@Command(name = "console", description = "Each page of the console, at two sizes of the fleet.")
final class ConsolePages implements Callable<Integer> {
  private static final int WARM_UP_PASSES = 25;
  private static final int PASSES = 11;
  private static final int FIRST_VISITS = 3;

  /** Besides the first address that leads to each row of the page table. */
  private static final List<String> VIEWS =
      List.of(
          "/nodes?status=failed",
          "/nodes?search=web000",
          "/nodes?facts=os.name,kernelrelease,networking.ip",
          "/nodes?sort=-report_at",
          "/nodes?sort=facts.networking.ip&facts=networking.ip",
          "/nodes?rule=os.family%3DDebian",
          "/reports?status=failed",
          "/facts/values?fact=os.name",
          "/facts/values?fact=networking.ip");

  private static final List<String> LIMITED_VIEWS =
      List.of("/", "/daily-runs", "/nodes", "/reports", "/facts");

  /** Medians, in milliseconds. */
  private record Timing(double first, double again) {}

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "The small fleet: 400, 600 and so on (default 2000).")
  int nodes = 2000;

  @Mixin Stacks stacks = new Stacks();

  private int users;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Sandbox sandbox = stacks.start("console");
    CopiedFleet fleet = new CopiedFleet(sandbox);
    ConsoleData.add(sandbox);
    fleet.growTo(nodes);
    List<String> addresses = addresses(sandbox);
    time(sandbox, addresses, WARM_UP_PASSES);
    Map<String, Timing> small = timeAll(sandbox, addresses);
    fleet.growTo(10 * nodes);
    Map<String, Timing> large = timeAll(sandbox, addresses);
    System.out.printf(
        "%n%s%n%n| Page | ms at %d | ms at %d | Ratio | First visit at %2$d | at %3$d |%n|---|--:|--:|--:|--:|--:|%n",
        stacks, nodes, 10 * nodes);
    small.forEach(
        (page, before) -> {
          Timing after = large.get(page);
          System.out.print(
              Measurement.format(
                  "| %s | %.0f | %.0f | %.1f | %.0f | %.0f |%n",
                  page,
                  before.again,
                  after.again,
                  after.again / before.again,
                  before.first,
                  after.first));
        });
    stacks.finish();
    return 0;
  }

  private static List<String> addresses(Sandbox sandbox) {
    List<String> found = new ArrayList<>();
    try (Connection connection = sandbox.anonymous().connect()) {
      Function<Request, Response> console =
          request -> {
            String query = request.query().isEmpty() ? "" : "?" + request.query();
            Call call =
                Call.get(request.path() + query).withHeader("Cookie", request.header("cookie"));
            // A stream of events may never end.
            if (request.path().endsWith("/stream")) {
              return Response.empty(501);
            }
            Reply reply = connection.send(call);
            return Response.of(reply.status(), reply.header("Content-Type"), reply.body());
          };
      new Visitor(console, sandbox.env("ADMIN_TOKEN"), Map.of())
          .crawl(4)
          .forEach(
              (address, seen) -> {
                if (seen.status() == 200
                    && found.stream().noneMatch(other -> row(other).equals(row(address)))) {
                  found.add(address);
                }
              });
    }
    List<String> reached = found.stream().map(ConsolePages::row).toList();
    Pages.all().stream()
        .map(page -> page.route())
        .filter(route -> route.method().equals("GET") && route.permission() != Permission.ANYONE)
        .filter(route -> !reached.contains(route.path()))
        .forEach(route -> System.out.println("Not reached: " + route.path()));
    found.add("/sign-in");
    VIEWS.stream().filter(view -> !found.contains(view)).forEach(found::add);
    return found;
  }

  private static String row(String address) {
    return Visitor.pageAt(address).orElseThrow().route().path();
  }

  private Map<String, Timing> timeAll(Sandbox sandbox, List<String> addresses) {
    Map<String, Timing> all = new LinkedHashMap<>();
    timeAs(sandbox, addresses, "")
        .forEach(
            (address, timing) ->
                all.put("`" + (VIEWS.contains(address) ? address : row(address)) + "`", timing));
    timeAs(sandbox, LIMITED_VIEWS, "os.family = Debian")
        .forEach((address, timing) -> all.put("`" + address + "`, limited", timing));
    return all;
  }

  /** A new user's grants are their own, so nothing that was counted for another serves them. */
  private Map<String, Timing> timeAs(Sandbox sandbox, List<String> addresses, String rule) {
    Map<String, Timing> timings = new LinkedHashMap<>();
    List<String> sessions =
        Stream.generate(() -> ConsoleData.user(sandbox, "user" + ++users, rule))
            .limit(FIRST_VISITS)
            .toList();
    try (Connection connection = sandbox.anonymous().connect()) {
      for (String address : addresses) {
        double first =
            median(sessions.stream().map(session -> millis(connection, session, address)));
        String last = sessions.get(FIRST_VISITS - 1);
        int repeats = first > 300 && address.contains(".csv") ? FIRST_VISITS : PASSES;
        timings.put(
            address,
            new Timing(
                first,
                median(Stream.generate(() -> millis(connection, last, address)).limit(repeats))));
      }
    }
    return timings;
  }

  private static void time(Sandbox sandbox, List<String> addresses, int passes) {
    try (Connection connection = sandbox.anonymous().connect()) {
      for (int pass = 0; pass < passes; pass++) {
        addresses.forEach(address -> millis(connection, sandbox.env("ADMIN_TOKEN"), address));
      }
    }
  }

  private static double millis(Connection connection, String session, String address) {
    Call call =
        Call.get(Url.ROOT + address)
            .withHeader("Cookie", "__Host-flyloft-session=" + session)
            .withHeader("Accept-Encoding", "gzip");
    long began = System.nanoTime();
    connection.send(call).orThrow();
    return (System.nanoTime() - began) / 1e6;
  }

  private static double median(Stream<Double> values) {
    List<Double> sorted = values.sorted().toList();
    return sorted.get(sorted.size() / 2);
  }
}
