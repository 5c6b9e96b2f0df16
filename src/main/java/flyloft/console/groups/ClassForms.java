package flyloft.console.groups;

import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Paging;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A class of a group, or its Hiera data for one, with a field for each parameter in the code. */
final class ClassForms {
  private ClassForms() {}

  static List<Page> all() {
    return Stream.concat(
            OneGroup.editing("/class", ClassForms::show, ClassForms::changed).stream(),
            OneGroup.editing(
                "/class/remove", ClassForms::removal, group -> delta(group, NullNode.getInstance()))
                .stream())
        .toList();
  }

  private static String section(OneGroup group) {
    return group.visit().text("in").equals("config_data") ? "config_data" : "classes";
  }

  private static JsonNode saved(OneGroup group) {
    return group.json().path(section(group)).path(group.visit().text("class"));
  }

  // The impact panel gets only the form.
  private static Form form(OneGroup group) {
    return group.form().hidden("in", section(group)).hidden("class", group.visit().text("class"));
  }

  private static String environment(OneGroup group) {
    return group
        .visit()
        .api()
        .get(group.url("/values"))
        .path("values")
        .valueStream()
        .filter(value -> value.path("place").asText().equals("environment"))
        .map(value -> value.path("value").asText())
        .filter(name -> !name.equals("agent-specified"))
        .findFirst()
        .orElse("production");
  }

  private static View show(OneGroup group) {
    Visit visit = group.visit();
    String name = visit.text("class");
    String environment = environment(group);
    Url classes = Url.of("/environments/{}/classes", environment);
    if (name.isEmpty()) {
      return choice(group, classes, environment);
    }
    Optional<JsonNode> found =
        visit.api().find(classes.with("search", name).with("limit", Paging.MOST)).stream()
            .flatMap(page -> page.path("items").valueStream())
            .filter(each -> each.path("name").asText().equals(name))
            .findFirst();
    Map<String, Parameter> parameters = new LinkedHashMap<>();
    found.stream()
        .flatMap(each -> Names.in(each.path("parameters")).stream())
        .map(declaration -> Parameter.declared(declaration, saved(group)))
        .forEach(parameter -> parameters.put(parameter.name(), parameter));
    saved(group)
        .forEachEntry(
            (key, value) -> parameters.putIfAbsent(key, new Parameter(key, "", true, value)));
    Form form = form(group);
    form.add(
        found.isEmpty()
            ? Ui.alert(Tone.WARN, "The environment %s has no such class.".formatted(environment))
            : p(parameters.isEmpty()
                    ? "This class has no parameters."
                    : "A parameter that you leave empty comes from a group above, from Hiera, or from the class's default.")
                .withClass("hint"));
    parameters.values().forEach(parameter -> form.add(parameter.show(form)));
    form.add(
        Editor.folded(
            "Ahead of the code",
            found.isEmpty() || visit.isPost(),
            VariableForm.OTHERS.show(visit, List.of()),
            form.part(
                Field.check("unchecked", "Save it unchecked")
                    .hint("Until the code has all that the group names, its nodes' runs fail."))));
    String title = (section(group).equals("classes") ? "Class " : "Data for ") + name;
    return group.editor(title, form.submit("Save"), "/class/impact");
  }

  private static View choice(OneGroup group, Url classes, String environment) {
    Visit visit = group.visit();
    Url editor = visit.here().without("search").without("cursor");
    Supplier<DomContent> table =
        () ->
            Table.paged(
                    "Classes",
                    visit,
                    visit
                        .api()
                        .find(visit.passing(classes, "search", "cursor").with("limit", 50))
                        .orElse(MissingNode.getInstance()))
                .column(
                    "Class",
                    each ->
                        Ui.link(
                            editor.with("class", each.path("name")), each.path("name").asText()))
                .column("Parameters", each -> text(Ui.count(each.path("parameters").size())))
                .styled("number")
                .orEmpty(
                    "No such class in " + environment,
                    "Deploy the code that has it, or type its whole name to add it ahead of its code.",
                    Ui.when(
                        !visit.text("search").isEmpty(),
                        () ->
                            Ui.button(
                                editor.with("class", visit.text("search")), "Add it anyway")));
    return View.of(
            "Choose a class",
            Filters.of(visit, Field.text("search", "Name")).keeping("in").over(table))
        .under("Groups", OneGroup.LIST)
        .under(group.name(), group.url(""))
        .about(text("From the environment " + environment + "."));
  }

  private static ObjectNode changed(OneGroup group) {
    ObjectNode parameters = Parameter.changes(group.visit(), saved(group));
    return delta(group, parameters.setAll(VariableForm.values(VariableForm.OTHERS, group.visit())));
  }

  private static ObjectNode delta(OneGroup group, JsonNode parameters) {
    ObjectNode delta = Json.MAPPER.createObjectNode();
    delta.putObject(section(group)).set(group.visit().text("class"), parameters);
    return delta;
  }

  private static View removal(OneGroup group) {
    String name = group.visit().text("class");
    boolean declared = section(group).equals("classes");
    DomContent effects =
        ul(
                li(
                    "%s will no longer get %s%s from this group."
                        .formatted(group.audience(), declared ? "" : "data for ", name)),
                li(
                    "The group's values for %s are lost."
                        .formatted(Ui.count(saved(group).size(), "parameter"))),
                Ui.when(
                    declared,
                    () ->
                        li(
                            "Puppet stops managing the class's resources, and leaves them as they are.")))
            .withClass("effects");
    return group.editor(
        "Remove %s%s?".formatted(declared ? "" : "the data for ", name),
        form(group).add(effects).destroy("Remove"),
        "/class/remove/impact");
  }
}
