package flyloft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** The requests behind Puppetboard's pages and Bolt's inventory, for one environment. */
final class DashboardQueries {
  /** How the cost of a query may grow with the fleet. */
  enum Kind {
    /** One page or one object: hardly at all. */
    PAGED,
    /** A list: with its rows. */
    UNPAGED,
    /** A few numbers about the whole fleet: with the nodes. */
    SUMMARY
  }

  record Query(String name, Kind kind, String target) {}

  private static final String PRODUCTION = "['=','environment','production']";
  private static final String NODES = "['=','catalog_environment','production']";
  private static final String BY_END = "order_by=[{'field':'end_time','order':'desc'}]";
  private static final String BY_NAME = "order_by=[{'field':'certname','order':'asc'}]";
  private static final String TOTAL = "include_total=true";

  private DashboardQueries() {}

  /** {@code report} is the hash of a report with events. */
  static List<Query> of(String certname, String report, Instant now) {
    return Stream.concat(
            onNodesAndReports(certname, report, now).stream(),
            onFactsAndCatalogs(certname).stream())
        .toList();
  }

  private static List<Query> onNodesAndReports(String certname, String report, Instant now) {
    String node = "['=','certname','" + certname + "']";
    Instant midnight = now.truncatedTo(ChronoUnit.DAYS);
    String today =
        "['>=','producer_timestamp','%s'],['<','producer_timestamp','%s']"
            .formatted(midnight, midnight.plus(Duration.ofDays(1)));
    return List.of(
        query("environments", Kind.PAGED, "environments"),
        query("overview: nodes", Kind.UNPAGED, "nodes", "query=" + NODES),
        query(
            "overview: event counts",
            Kind.UNPAGED,
            "event-counts",
            "query=['=','latest_report?',true]",
            "summarize_by=certname"),
        query(
            "overview: node count",
            Kind.SUMMARY,
            "nodes",
            "query=['extract',[['function','count']]," + NODES + "]"),
        query(
            "overview: resource count",
            Kind.SUMMARY,
            "resources",
            "query=['extract',[['function','count']]," + PRODUCTION + "]"),
        query(
            "daily chart",
            Kind.SUMMARY,
            "reports",
            "query=['extract',[['function','count'],'status'],['and',%s,%s],['group_by','status']]"
                .formatted(PRODUCTION, today)),
        query(
            "failed nodes",
            Kind.UNPAGED,
            "nodes",
            "query=['and'," + NODES + ",['=','latest_report_status','failed']]"),
        query("one node", Kind.PAGED, "nodes/" + certname),
        query("one node's facts", Kind.PAGED, "facts", "query=" + node),
        query(
            "one node's reports",
            Kind.PAGED,
            "reports",
            "query=" + node,
            BY_END,
            "limit=10",
            TOTAL),
        query(
            "page of reports",
            Kind.PAGED,
            "reports",
            "query=" + PRODUCTION,
            BY_END,
            "limit=100",
            TOTAL),
        query(
            "page of failed reports",
            Kind.PAGED,
            "reports",
            "query=['and'," + PRODUCTION + ",['=','status','failed']]",
            BY_END,
            "limit=25",
            TOTAL),
        query(
            "one report",
            Kind.PAGED,
            "reports",
            "query=['or',['=','hash','%s'],['=','configuration_version','%1$s']]"
                .formatted(report)),
        query(
            "one report's events", Kind.PAGED, "events", "query=['=','report','" + report + "']"));
  }

  private static List<Query> onFactsAndCatalogs(String certname) {
    return List.of(
        query("fact names", Kind.SUMMARY, "fact-names"),
        query("all facts", Kind.UNPAGED, "facts", "query=" + PRODUCTION),
        query("one fact", Kind.UNPAGED, "facts/kernelrelease", "query=" + PRODUCTION),
        query(
            "inventory page",
            Kind.UNPAGED,
            "facts",
            "query=['and',"
                + PRODUCTION
                + ",['or',['=','name','fqdn'],['=','name','ipaddress'],"
                + "['=','name','os'],['=','name','kernelrelease'],['=','name','puppetversion']]]"),
        query(
            "page of catalogs",
            Kind.PAGED,
            "nodes",
            "query=['and'," + NODES + ",['null?','catalog_timestamp',false]]",
            BY_NAME,
            "limit=100",
            TOTAL),
        query("one catalog", Kind.PAGED, "catalogs/" + certname),
        query(
            "nodes with a class",
            Kind.UNPAGED,
            "nodes",
            "query=['in','certname',['from','resources',['extract','certname',"
                + "['and',['=','type','Class'],['=','title','Postgresql']]]]]"),
        query(
            "Bolt: targets by fact",
            Kind.UNPAGED,
            "",
            "query=inventory[certname] { facts.os.family = 'RedHat' }"),
        query(
            "Bolt: one fact path",
            Kind.UNPAGED,
            "fact-contents",
            "query=['=','path',['networking','ip']]"));
  }

  /** In a parameter, an apostrophe stands for a double quote. */
  private static Query query(String name, Kind kind, String route, String... parameters) {
    StringBuilder target =
        new StringBuilder("/pdb/query/v4" + (route.isEmpty() ? "" : "/" + route));
    char separator = '?';
    for (String parameter : parameters) {
      String[] parts = parameter.replace('\'', '"').split("=", 2);
      target
          .append(separator)
          .append(parts[0])
          .append('=')
          .append(URLEncoder.encode(parts[1], UTF_8));
      separator = '&';
    }
    return new Query(name, kind, target.toString());
  }
}
