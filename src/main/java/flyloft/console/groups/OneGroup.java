package flyloft.console.groups;

import static flyloft.access.Permission.GROUPS_WRITE;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.impact.ImpactPanel;
import flyloft.console.ui.Form;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The group that a visit's path names, as the API shows it. */
record OneGroup(Visit visit, JsonNode json) {
  static final Url LIST = Url.of("/groups");

  static OneGroup of(Visit visit) {
    return new OneGroup(visit, visit.api().get(Url.of("/groups/{}", visit.name("id"))));
  }

  static DomContent link(JsonNode group) {
    return Ui.link(Url.of("/groups/{}", group.path("id")), group.path("name").asText());
  }

  String id() {
    return json.path("id").asText();
  }

  String name() {
    return json.path("name").asText();
  }

  boolean isRoot() {
    return json.path("parent").asText().equals(id());
  }

  /** Of a page or an endpoint. {@code tail} is like {@code /nodes}, or empty. */
  Url url(String tail) {
    return Url.of("/groups/{}" + tail, id());
  }

  /** Empty for the root, and for a parent that the caller may not read. */
  Optional<JsonNode> parent() {
    return isRoot()
        ? Optional.empty()
        : visit.api().find(Url.of("/groups/{}", json.path("parent")).with("fields", "id,name"));
  }

  List<JsonNode> children(int most) {
    return visit.api().first(most, LIST.with("parent", id()).with("fields", GroupTreePage.FIELDS));
  }

  /** How many of its nodes the caller may see, as words. */
  String audience() {
    return visit
        .api()
        .find(url("/node-counts"))
        .map(counts -> Ui.count(counts.path("total").asLong(), "node"))
        .orElse("Its nodes");
  }

  Form form() {
    return Form.of(visit).version(json.path("version")).cancel(url(""));
  }

  /** {@code impact} is the tail of the panel that analyses the form. */
  View editor(String title, DomContent form, String impact, DomContent... panels) {
    return Editor.view(title, form, each(panels), ImpactPanel.offer(visit, url(impact)))
        .under("Groups", LIST)
        .under(name(), url(""));
  }

  /** The pages of an editor whose form comes to a delta, as PATCH takes it. */
  static List<Page> editing(
      String tail, Function<OneGroup, View> show, Function<OneGroup, ObjectNode> delta) {
    String path = "/groups/{id}" + tail;
    List<Page> pages =
        new ArrayList<>(
            Page.form(
                path,
                GROUPS_WRITE,
                visit -> show.apply(of(visit)),
                visit -> of(visit).save(delta)));
    pages.add(analysing(tail, delta));
    return pages;
  }

  /** The panel at {@code tail}/impact. */
  static Page analysing(String tail, Function<OneGroup, ObjectNode> step) {
    return ImpactPanel.page(
        "/groups/{id}" + tail + "/impact",
        visit -> {
          OneGroup group = of(visit);
          return proposal(group.id(), step.apply(group));
        });
  }

  static Object proposal(String group, ObjectNode step) {
    return Map.of(
        "groups", List.of(step.remove(List.of("name", "description")).put("group", group)));
  }

  private Reply save(Function<OneGroup, ObjectNode> delta) {
    ObjectNode body = delta.apply(this).put("unchecked", visit.text("unchecked").equals("true"));
    visit.api().send("PATCH", url(""), body, visit.text(Visit.VERSION));
    return saved();
  }

  Reply saved() {
    return new Reply.Redirect(url(""), "Saved. Nodes get it at their next run.");
  }
}
