package flyloft.query;

import static flyloft.query.TestQueries.json;
import static flyloft.query.TestQueries.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.inventory.CommandType;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each shortcut is taken where it applies, and gives what the general path gives. */
class ShortcutTest {
  private static final TestQueries SITE = new TestQueries(8, "");

  @BeforeAll
  static void addRareCases() {
    List<String> statuses = List.of("audit", "success", "failure", "noop");
    for (int node = 0; node < statuses.size(); node++) {
      ObjectNode report = SITE.fleet.report(node, 3);
      String event =
          "{'status':'%s','timestamp':'2030-01-10T01:00:00Z','property':'%s','name':'n','message':'m','old_value':1,'new_value':2}";
      report.set(
          "resources",
          json(
              """
              [{'resource_type':'File','resource_title':'/a','skipped':false,'containment_path':[],
                'timestamp':'2030-01-10T01:00:00Z','file':null,'line':null,'events':[%s,%s]}]"""
                  .formatted(
                      event.formatted(statuses.get(node), "mode"),
                      event.formatted(statuses.get(node), "owner"))));
      SITE.apply(CommandType.STORE_REPORT, report);
    }
    SITE.apply(CommandType.STORE_REPORT, SITE.fleet.report(4, 3).put("type", "plan"));
    SITE.apply(
        CommandType.DEACTIVATE_NODE,
        json(
            "{'certname':'%s','producer_timestamp':'2030-02-01T00:00:00Z'}"
                .formatted(SITE.fleet.certname(1))));
  }

  @AfterAll
  static void close() {
    SITE.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | ['=','environment','production']
          true  | ['=','environment','none']
          true  | ['=','type','any']
          true  | ['or',['=','noop',true],['not',['=','status','failed']]]
          true  | ['>=','producer_timestamp','2030-01-10']
          true  | ['not',['<','producer_timestamp','2030-01-10T01:00:00+01:00']]
          false | ['>','producer_timestamp','2030-01-10']
          false | ['>=','producer_timestamp','2030-01-10T00:30:00Z']
          false | ['>=','end_time','2030-01-10']
          false | ['=','node_state','active']
          false | ['=','latest_report?',true]
          false | ['=',['fact','kernel'],'Linux']
          """)
  void reportsAreCountedFromTheirCounters(boolean taken, String filter) {
    String general = "['and'," + filter + ",['null?','hash',false]]";
    for (String query : countings("status")) {
      check("/reports", "report_count", taken, query.formatted(filter), query.formatted(general));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | ['=','environment','production']
          true  | ['=','environment','none']
          true  | ['=','node_state','any']
          true  | ['subquery','nodes',['=','latest_report_status','unchanged']]
          false | ['=','type','File']
          false | ['=','parameters.ensure','present']
          false | ['=',['parameter','ensure'],'present']
          """)
  void resourcesAreCountedFromTheNodesRows(boolean taken, String filter) {
    String general = "['and'," + filter + ",['null?','title',false]]";
    for (String query : countings("certname")) {
      check("/resources", "sum(", taken, query.formatted(filter), query.formatted(general));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | ['and',['=','catalog_environment','production'],['null?','catalog_timestamp',false]]
          true  | ['not',['=','catalog_environment','none']]
          true  | ['=','node_state','any']
          true  | ['not',['=','node_state','active']]
          false | ['=','node_state','inactive']
          false | ['>','catalog_timestamp','2030-01-01']
          false | ['null?','expired',true]
          false | ['=',['fact','kernel'],'Linux']
          """)
  void nodesAreCountedFromTheirCounters(boolean taken, String filter) {
    String general = "['and'," + filter + ",['null?','certname',false]]";
    for (String query : countings("catalog_environment")) {
      check("/nodes", "node_count", taken, query.formatted(filter), query.formatted(general));
    }
  }

  private static List<String> countings(String group) {
    return List.of(
        "{'query':['extract',[['function','count']],%s]}",
        "{'query':['extract',[['function','count'],'@'],%s,['group_by','@']]}".replace("@", group));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | resource | ['=','latest_report?',true]
          true  | certname | ['=','latest_report?',true]
          true  | resource | ['and',['=','latest_report?',true],['=','environment','production']]
          true  | resource | ['and',['=','node_state','active'],['=','latest_report?',true]]
          false | resource | ['or',['=','latest_report?',true],['=','environment','production']]
          false | resource | ['and',['=','latest_report?',true],['=','property','mode']]
          """)
  void latestEventsAreCountedFromTheNodesRows(boolean taken, String countBy, String filter) {
    String body = "{'summarize_by':'certname','count_by':'" + countBy + "','query':%s}";
    String general = "['and'," + filter + ",['null?','status',false]]";
    for (String route : List.of("/event-counts", "/aggregate-event-counts")) {
      check(route, "report_skips +", taken, body.formatted(filter), body.formatted(general));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | ['=','path',['os','release','major']]
          true  | ['or',['=','path',['kernel']],['=','path',['kernel']],['=','path',['os']]]
          true  | ['and',['=','environment','production'],['=','path',['system_uptime','days']]]
          true  | ['in','path',['array',[['processors','models',0],['processors','models','0']]]]
          true  | ['in','path',['array',[['processors','models',-1],['kernel',0],[],[7]]]]
          true  | ['in','path',['array',[['os','a\\u0022\\u0000.$'],['kernel',99999999999]]]]
          false | ['or',['=','path',['kernel']],['=','name','os']]
          false | ['not',['=','path',['kernel']]]
          """)
  void namedPathsAreLookedUpWithoutAWalk(boolean taken, String filter) {
    String general = "{'query':['not',['not'," + filter + "]]}";
    check("/fact-contents", "jsonb_path_query", taken, "{'query':" + filter + "}", general);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/reports", "/events"})
  void latestReportsAreReachedFromTheirNodes(String route) {
    String latest = "['=','latest_report?',true]";
    JsonNode general = rows(SITE.post(route, json("{'query':['not',['not'," + latest + "]]}")));

    assertThat(rows(SITE.post(route, json("{'query':" + latest + "}"))))
        .hasSizeGreaterThan(7)
        .containsExactlyInAnyOrderElementsOf(general);
  }

  @Test
  void theFleetsTotalsCountActiveNodes() {
    assertThat(SITE.queries.activeNodes()).isEqualTo(7);
    assertThat(SITE.queries.activeResources()).isEqualTo(SITE.rows("resources[title] {}").size());
  }

  private static void check(String route, String mark, boolean taken, String body, String general) {
    assertThat(plan(route, body).contains(mark)).as(body).isEqualTo(taken);
    assertThat(plan(route, general)).doesNotContain(mark);
    assertThat(rows(SITE.post(route, json(body))))
        .as(body)
        .containsExactlyInAnyOrderElementsOf(rows(SITE.post(route, json(general))));
  }

  private static String plan(String route, String body) {
    ObjectNode explained = ((ObjectNode) json(body)).put("explain", "analyze");
    return rows(SITE.post(route, explained)).toString().replace("report_skips)", "report_skips");
  }
}
