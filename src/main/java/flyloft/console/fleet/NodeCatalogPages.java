package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import flyloft.console.ui.Diffs;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One node's catalog, and what changed in it. */
public final class NodeCatalogPages {
  private static final int ROWS = 100;
  private static final int CHANGES = 5;

  private NodeCatalogPages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/nodes/{name}/catalog", NODES_READ, NodeCatalogPages::show),
        Page.get("/nodes/{name}/catalog-changes", NODES_READ, NodeCatalogPages::history));
  }

  private static String reference(JsonNode resource) {
    return resource.path("type").asText() + "[" + resource.path("title").asText() + "]";
  }

  private static View show(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    Optional<JsonNode> catalog =
        visit.api().find(frame.url("/catalog").with("fields", "at,version,resources"));
    if (catalog.isEmpty()) {
      return frame.view(
          Ui.empty("No catalog is stored", "The node gets one with its next Puppet run."));
    }
    List<JsonNode> all = catalog.get().path("resources").valueStream().toList();
    List<JsonNode> rows =
        Lists.matching(
            visit,
            all,
            one -> reference(one) + " " + one.path("parameters") + " " + one.path("file"));
    DomContent results =
        each(
            div(
                    span(Ui.count(rows.size(), "resource")),
                    span("version " + catalog.get().path("version").asText()),
                    Times.ago(catalog.get().path("at")))
                .withClass("about"),
            Table.paged("Resources", visit, Lists.page(visit, rows, ROWS))
                .column("Resource", NodeCatalogPages::resource)
                .styled("long wide")
                .column("Declared in", ReportParts::place)
                .styled("long half")
                .minor()
                .orEmpty(
                    "No resource matches",
                    "The search looks at types, titles, parameters and files."));
    return frame.view(
        Filters.of(visit, Field.text("search", "Search").example("A type, a title or a value"))
            .over(() -> results));
  }

  private static DomContent resource(JsonNode resource) {
    DomContent heading =
        each(
            text(reference(resource) + " "),
            Ui.when(resource.path("exported").asBoolean(), () -> Ui.badge(Tone.INFO, "exported")));
    Properties parameters = new Properties();
    resource
        .path("parameters")
        .forEachEntry((name, value) -> parameters.add(name, Ui.value(value)));
    return details(summary(heading), parameters.add("Tags", resource.path("tags")).done());
  }

  private static View history(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    JsonNode page =
        visit.api().get(visit.pageOf(frame.url("/catalog-changes")).with("limit", CHANGES));
    return frame.view(
        Ui.when(
            page.path("items").isEmpty(),
            () ->
                Ui.empty(
                    "The catalog has not changed",
                    "Each catalog that differs from the one before is listed here.")),
        each(page.path("items").valueStream().map(NodeCatalogPages::change)),
        Table.pager("Changes", visit, page));
  }

  private static DomContent change(JsonNode change) {
    Map<String, JsonNode> before = byReference(change.path("removed"));
    Map<String, JsonNode> after = byReference(change.path("added"));
    Set<String> touched = new TreeSet<>(before.keySet());
    touched.addAll(after.keySet());
    JsonNode none = MissingNode.getInstance();
    return Ui.card(
        "Version " + change.path("version").asText(),
        div(Times.exact(change.path("at")), span(Ui.count(touched.size(), "resource")))
            .withClass("about"),
        ul(each(
                touched,
                name ->
                    difference(
                        name, before.getOrDefault(name, none), after.getOrDefault(name, none))))
            .withClass("entries"));
  }

  private static Map<String, JsonNode> byReference(JsonNode resources) {
    Map<String, JsonNode> named = new HashMap<>();
    resources.forEach(resource -> named.put(reference(resource), resource));
    return named;
  }

  private static DomContent difference(String name, JsonNode before, JsonNode after) {
    String kind = before.isMissingNode() ? "added" : after.isMissingNode() ? "removed" : "changed";
    String old = written(before);
    String now = written(after);
    return li(
        Ui.row(Ui.badge(kind), strong(name)),
        old.equals(now)
            ? Ui.when(
                kind.equals("changed"),
                () ->
                    Ui.muted(
                        "Its parameters are the same. Its tags, its place in the code or a secret differ."))
            : Diffs.between(old, now));
  }

  /** Much as a manifest has them, and a file's content line by line. */
  private static String written(JsonNode resource) {
    return resource
        .path("parameters")
        .propertyStream()
        .map(
            parameter -> {
              String value = Ui.pretty(parameter.getValue());
              boolean lines = parameter.getValue().isTextual() && value.contains("\n");
              return parameter.getKey()
                  + " =>"
                  + (lines ? "\n" + value.indent(2) : " " + value + "\n");
            })
        .collect(Collectors.joining());
  }
}
