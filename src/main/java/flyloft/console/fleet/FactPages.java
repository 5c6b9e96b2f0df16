package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import flyloft.api.Paging;
import flyloft.console.ui.Charts;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.nodes.FactPath;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The fleet's facts, and how each is distributed. */
public final class FactPages {
  private static final int ROWS = 100;
  private static final List<String> COMMON =
      List.of("os.name", "os.release.major", "kernelrelease", "puppetversion", "is_virtual");

  private FactPages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/facts", NODES_READ, FactPages::list).inMenu(Page.Section.FLEET, "Facts"),
        // A path may hold a slash, which proxies do not keep escaped.
        Page.get("/facts/values", NODES_READ, FactPages::distribution));
  }

  static ATag link(String path) {
    return Ui.link(Url.of("/facts/values").with("fact", path), path);
  }

  /** Every dotted path that one node's value of each fact has. */
  public static List<JsonNode> paths(Visit visit) {
    Url examples = Url.of("/fact-examples");
    return Leaves.of(
        visit.tallyIfLimited(examples, () -> Leaves.byName(visit.api().all(examples))));
  }

  private static View list(Visit visit) {
    List<JsonNode> all = paths(visit);
    List<JsonNode> rows = Lists.matching(visit, all, row -> row.path("name").asText());
    List<String> common =
        all.stream().map(row -> row.path("name").asText()).filter(COMMON::contains).toList();
    DomContent table =
        Table.paged("Facts", visit, Lists.page(visit, rows, ROWS))
            .column("Fact", row -> link(row.path("name").asText()))
            .styled("long half")
            .column("On one node", row -> Ui.value(row.path("value")))
            .styled("long")
            .orEmpty(
                all.isEmpty() ? "No node has sent facts yet" : "No fact matches",
                all.isEmpty()
                    ? "Each agent sends its facts when it runs."
                    : "The list has one node's keys of each structured fact. Others may have more.",
                Ui.when(
                    !visit.text("search").isEmpty(),
                    () -> link(visit.text("search")).withClass("button")));
    return View.of(
            "Facts",
            Ui.when(
                !common.isEmpty(),
                () -> Ui.row(each(common, path -> link(path).withClass("chip")))),
            Filters.of(visit, Field.text("search", "Search").example("A part of a name"))
                .over(() -> table))
        .about(text("Choose one to see how its values are spread over the fleet"));
  }

  private static Reply distribution(Visit visit) {
    String fact = visit.text("fact");
    if (fact.isEmpty()) {
      return new Reply.Redirect(Url.of("/facts"), "");
    }
    FactPath path = FactPath.of(fact);
    return View.of(
            fact,
            Filters.of(visit, Choices.environment(visit), Choices.rule())
                .keeping("fact")
                .over(() -> chart(visit, path)))
        .under("Facts", Url.of("/facts"))
        .offering(Ui.button(Url.of("/nodes").with("facts", fact), "Show beside each node"));
  }

  private static DomContent chart(Visit visit, FactPath path) {
    Url endpoint = visit.passing(Url.of("/facts/{}/values", path.written()), "environment", "rule");
    JsonNode page = visit.tally(endpoint.with("limit", Paging.MOST));
    List<JsonNode> values =
        page.path("items")
            .valueStream()
            .sorted(Comparator.comparing(one -> -one.path("nodes").asLong()))
            .toList();
    if (values.isEmpty()) {
      return Ui.empty("No active node has this fact", "Check its spelling, or loosen a filter.");
    }
    long nodes = values.stream().mapToLong(one -> one.path("nodes").asLong()).sum();
    boolean whole = !page.hasNonNull("next");
    JsonNode shown = Lists.page(visit, values, ROWS);
    List<Charts.Bar> bars = new ArrayList<>();
    for (JsonNode one : shown.path("items")) {
      long count = one.path("nodes").asLong();
      String words = Ui.count(count) + (whole ? " · " + Ui.percent(count, nodes) : "");
      bars.add(
          new Charts.Bar(
              nodesWith(visit, path, one.path("value")), (double) count, words, Tone.INFO));
    }
    return each(
        Ui.when(
            !whole,
            () ->
                Ui.alert(
                    Tone.WARN,
                    "It has over 1,000 different values. These are the first 1,000 in the order of their text.")),
        Ui.card(
            Ui.count(values.size(), "value") + " on " + Ui.count(nodes, "node"), Charts.bars(bars)),
        Table.pager("Values", visit, shown));
  }

  private static DomContent nodesWith(Visit visit, FactPath path, JsonNode value) {
    // A rule compares only plain values, and two rules do not fit into the one filter.
    if (!value.isValueNode()
        || value.isNull()
        || value.asText().length() > 200
        || !visit.text("rule").isEmpty()) {
      return Ui.value(value);
    }
    String text = value.asText();
    Url nodes =
        visit
            .passing(Url.of("/nodes"), "environment")
            .with("rule", rule(path, text))
            .with("facts", path.written());
    return Ui.link(nodes, text.isBlank() ? value.toString() : text);
  }

  private static String rule(FactPath path, String value) {
    if (path.written().matches("(?!name$|facts?\\.)[\\w.-]+") && !value.contains("\"")) {
      return path.written() + " = " + (value.matches("[\\w.:/-]+") ? value : "\"" + value + "\"");
    }
    ArrayNode rule = Json.MAPPER.createArrayNode().add("=");
    path.steps().forEach(rule.addArray().add("fact").add(path.name())::add);
    return rule.add(value).toString();
  }
}
