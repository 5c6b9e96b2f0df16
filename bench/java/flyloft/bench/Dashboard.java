package flyloft.bench;

import static flyloft.bench.Measurement.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import flyloft.bench.DashboardQueries.Kind;
import flyloft.bench.DashboardQueries.Query;
import flyloft.inventory.CommandType;
import flyloft.inventory.Report;
import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Times each dashboard query as one client sees it, on a kept-alive connection with gzip. */
record Dashboard(Fleet fleet, Instant now) {
  private static final int MOST_REPEATS = 200;
  private static final int FEWEST_REPEATS = 3;
  private static final long NANOS_FOR_REPEATS = 1_000_000_000;

  record Timing(Query query, long rows, double millis) {}

  List<Timing> time(Sandbox sandbox) {
    Writes.sql(sandbox, "VACUUM ANALYZE");
    int failed =
        IntStream.range(0, fleet.nodes())
            .filter(node -> fleet.report(node, 0).path("status").asText().equals("failed"))
            .findFirst()
            .orElseThrow();
    byte[] payload = fleet.payload(Fleet.Kind.REPORT, failed, 0);
    byte[] hash = ((Report) CommandType.STORE_REPORT.parse(8, payload, now)).hash();
    List<Query> queries =
        DashboardQueries.of(fleet.certname(failed), HexFormat.of().formatHex(hash), now);
    // The first pass warms up the JIT and Postgres's buffers.
    queries.forEach(query -> time(sandbox, query, 1));
    return queries.stream().map(query -> time(sandbox, query, FEWEST_REPEATS)).toList();
  }

  private static Timing time(Sandbox sandbox, Query query, int fewest) {
    Call call = Call.get(query.target()).withHeader("Accept-Encoding", "gzip");
    List<Long> nanos = new ArrayList<>();
    try (Connection connection = PdbClient.caller(sandbox).connect()) {
      long end = System.nanoTime() + NANOS_FOR_REPEATS;
      Reply reply;
      do {
        long began = System.nanoTime();
        reply = connection.send(call).orThrow();
        nanos.add(System.nanoTime() - began);
      } while (nanos.size() < fewest || (nanos.size() < MOST_REPEATS && System.nanoTime() < end));
      nanos.sort(null);
      return new Timing(query, rows(reply), nanos.get(nanos.size() / 2) / 1e6);
    }
  }

  private static long rows(Reply reply) {
    try (JsonParser parser = Json.MAPPER.createParser(reply.body())) {
      if (parser.nextToken() != JsonToken.START_ARRAY) {
        return 1;
      }
      long rows = 0;
      for (; parser.nextToken() != JsonToken.END_ARRAY; rows++) {
        parser.skipChildren();
      }
      if (rows == 0) {
        throw new IllegalStateException(reply.call() + " found nothing");
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(reply.call() + " gave broken JSON", e);
    }
  }

  static String table(List<Timing> timings) {
    StringBuilder table = new StringBuilder("| Query | rows | ms |\n|---|--:|--:|\n");
    timings.forEach(
        each ->
            table.append(
                format("| %s | %d | %.1f |%n", each.query.name(), each.rows, each.millis)));
    return table.toString();
  }

  static String besideStock(List<Timing> stock, List<Timing> flyloft) {
    StringBuilder table =
        new StringBuilder(
            "| Query | rows | PuppetDB ms | Flyloft ms | Ratio |\n|---|--:|--:|--:|--:|\n");
    double logs = 0;
    double least = Double.MAX_VALUE;
    for (int i = 0; i < stock.size(); i++) {
      Timing theirs = stock.get(i);
      Timing ours = flyloft.get(i);
      if (theirs.rows != ours.rows) {
        throw new IllegalStateException("the sides disagree: " + theirs + ", " + ours);
      }
      double ratio = theirs.millis / ours.millis;
      logs += Math.log(ratio);
      least = Math.min(least, ratio);
      table.append(
          format(
              "| %s | %d | %.1f | %.1f | %.1f |%n",
              ours.query.name(), ours.rows, theirs.millis, ours.millis, ratio));
    }
    return format(
        "%s%nGeometric mean %.1f, least %.2f%n", table, Math.exp(logs / stock.size()), least);
  }

  static String atTwoSizes(List<Timing> small, List<Timing> large) {
    StringBuilder table =
        new StringBuilder(
            "| Query | rows | ms | Cost over the small fleet's |\n|---|--:|--:|--:|\n");
    for (int i = 0; i < small.size(); i++) {
      Timing before = small.get(i);
      Timing after = large.get(i);
      Kind kind = after.query.kind();
      double ratio = after.millis / before.millis;
      String cost =
          switch (kind) {
            case PAGED -> format("%.2f", ratio);
            case UNPAGED -> format("%.2f a row", ratio * before.rows / after.rows);
            case SUMMARY -> format("%.2f a node", ratio / 10);
          };
      table.append(
          format("| %s | %d | %.1f | %s |%n", after.query.name(), after.rows, after.millis, cost));
    }
    return table.toString();
  }
}
