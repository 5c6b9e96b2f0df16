package flyloft.console.jobs;

import static flyloft.access.Permission.JOBS_DEFINE;
import static flyloft.access.Permission.JOBS_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Copyable;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Notation;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What may run: the definitions, and the entry that a node needs for each. */
final class DefinitionPages {
  static final Url LIST = Url.of("/jobs/definitions");
  static final Url ENDPOINT = Url.of("/job-definitions");

  private DefinitionPages() {}

  static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/jobs/definitions", JOBS_READ, DefinitionPages::list),
                Page.get("/jobs/definitions/{name}", JOBS_READ, DefinitionPages::show)),
            Page.form(
                "/jobs/definitions/-/new",
                JOBS_DEFINE,
                visit -> DefinitionForm.show(visit, MissingNode.getInstance()),
                visit -> DefinitionForm.save(visit, MissingNode.getInstance())),
            Page.form(
                "/jobs/definitions/{name}/edit",
                JOBS_DEFINE,
                visit -> DefinitionForm.show(visit, named(visit)),
                visit -> DefinitionForm.save(visit, named(visit))),
            Confirmation.page(
                "/jobs/definitions/{name}/remove",
                JOBS_DEFINE,
                DefinitionPages::removal,
                DefinitionPages::remove))
        .flatMap(List::stream)
        .toList();
  }

  private static JsonNode named(Visit visit) {
    return visit.api().get(Url.of("/job-definitions/{}", visit.name("name")));
  }

  static DomContent adding(Visit visit) {
    return Ui.when(
        visit.may(JOBS_DEFINE),
        () -> Ui.primary(Url.of("/jobs/definitions/-/new"), "Add a definition"));
  }

  private static DomContent running(Visit visit, JsonNode definition) {
    return Ui.when(
        visit.caller().hasSome(JOBS_RUN, definition.path("name").asText()),
        () -> Ui.button(JobPages.NEW.with("definition", definition.path("name")), "Run"));
  }

  private static View list(Visit visit) {
    return JobPages.tabbed(
            visit,
            Table.paged("Definitions", visit, visit.page(ENDPOINT))
                .column(
                    "Definition",
                    it ->
                        Ui.link(
                            Url.of("/jobs/definitions/{}", it.path("name")),
                            it.path("name").asText()))
                .column("Description", "description")
                .column("Kind", "kind")
                .minor()
                .column("Runs as", "user")
                .minor()
                .actions(it -> running(visit, it))
                .orEmpty(
                    "No definitions",
                    "Add one for each command, Puppet run or task that people may start. Nothing else can run."))
        .offering(adding(visit));
  }

  static DomContent action(JsonNode definition) {
    Properties facts = new Properties();
    switch (definition.path("kind").asText()) {
      case "command" ->
          facts.add(
              "Command",
              div(each(Names.in(definition.path("command")), word -> code(word)))
                  .withClass("words"));
      case "task" ->
          facts
              .add("Task", code(definition.path("task").asText()))
              .add("From", definition.path("task_environment").asText("production"));
      default -> facts.add("Action", "A Puppet run");
    }
    return facts
        .add("Runs as", definition.path("user"))
        .add("Time limit", Times.length(Duration.ofSeconds(definition.path("time_limit").asLong())))
        .done();
  }

  private static View show(Visit visit) {
    JsonNode definition = named(visit);
    String name = visit.name("name");
    Properties inputs = new Properties();
    for (String section : Input.SECTIONS) {
      Input.of(definition, section)
          .forEach(
              input ->
                  inputs.add(
                      (section.equals("variables") ? "$" : "") + input.name(),
                      (input.rule().hasNonNull("values")
                              ? "One of " + String.join(", ", Names.in(input.rule().path("values")))
                              : Ui.words(input.rule().path("type").asText()))
                          + input.limits()));
    }
    boolean takesValues =
        Input.SECTIONS.stream().anyMatch(section -> !definition.path(section).isEmpty());
    return Editor.styled(
            View.of(
                name,
                Ui.columns(
                    Ui.stack(
                        Ui.card("What it does", action(definition)),
                        Ui.when(takesValues, () -> Ui.card("What it takes", inputs.done()))),
                    Ui.card(
                        "On each node",
                        p("A node refuses the job unless its own list, flyloft::agent::jobs, has this entry.")
                            .withClass("hint"),
                        Copyable.block(Notation.YAML.write(entry(definition)))))))
        .under("Jobs", JobPages.LIST)
        .under("Definitions", LIST)
        .about(text(definition.path("description").asText()))
        .offering(
            running(visit, definition),
            Ui.button(JobPages.LIST.with("definition", name), "History"),
            Ui.when(
                visit.may(JOBS_DEFINE),
                () ->
                    each(
                        Ui.button(Url.of("/jobs/definitions/{}/edit", name), "Edit"),
                        Ui.danger(Url.of("/jobs/definitions/{}/remove", name), "Remove"))));
  }

  private static JsonNode entry(JsonNode definition) {
    ObjectNode entry =
        definition.<ObjectNode>deepCopy().remove(List.of("name", "description", "version"));
    for (String section : Input.SECTIONS) {
      entry.path(section).forEach(rule -> ((ObjectNode) rule).removeNulls());
    }
    entry.removeNulls().removeIf(value -> value.isObject() && value.isEmpty());
    return entry.objectNode().set(definition.path("name").asText(), entry);
  }

  private static Confirmation removal(Visit visit) {
    String name = named(visit).path("name").asText();
    return Confirmation.of(
        "Remove the definition " + name + "?",
        "Remove the definition",
        Url.of("/jobs/definitions/{}", name),
        "Nobody can start it any more.",
        "Every grant that is narrowed to it is taken back.",
        "Its jobs stay in the history, and nodes keep their own entries for it.");
  }

  private static Reply remove(Visit visit) {
    visit.api().delete(Url.of("/job-definitions/{}", visit.name("name")));
    return new Reply.Redirect(LIST, "The definition is removed.");
  }
}
