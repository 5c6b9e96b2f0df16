package flyloft.console.jobs;

import static flyloft.access.Permission.JOBS_RUN;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starting a job, now or by a schedule: first its definition, and then its form. */
final class OrderPages {
  static final Url LATER = Url.of("/jobs/schedules/new");

  private OrderPages() {}

  static List<Page> all() {
    return Stream.of(
            Page.form(
                "/jobs/new",
                JOBS_RUN,
                visit -> show(visit, "Run", OrderPages::now),
                OrderPages::start),
            Page.form(
                "/jobs/schedules/new",
                JOBS_RUN,
                visit -> show(visit, "Schedule", OrderPages::later),
                OrderPages::schedule),
            List.of(Editor.panel("/jobs/preview", JOBS_RUN, OrderPages::preview)))
        .flatMap(List::stream)
        .toList();
  }

  private static View show(Visit visit, String verb, Function<Form, DomContent> ending) {
    if (visit.text("definition").isEmpty()) {
      return choice(visit, verb);
    }
    OrderForm order = OrderForm.of(visit);
    Form form = Form.of(visit).cancel(JobPages.LIST);
    order.addTo(form);
    return Editor.view(
            verb + " " + visit.text("definition"),
            ending.apply(form),
            Editor.following("Where it will run", Url.of("/jobs/preview")),
            Ui.card("What it does", DefinitionPages.action(order.definition())))
        .under("Jobs", JobPages.LIST)
        .about(text(order.definition().path("description").asText()));
  }

  // The nodes that a link named stay in the address.
  private static View choice(Visit visit, String verb) {
    List<JsonNode> allowed =
        visit.api().all(DefinitionPages.ENDPOINT).stream()
            .filter(it -> visit.caller().hasSome(JOBS_RUN, it.path("name").asText()))
            .toList();
    return View.of(
            verb + " a job",
            Table.of("Definitions", allowed)
                .column(
                    "Definition",
                    it ->
                        Ui.link(
                            visit.here().with("definition", it.path("name")),
                            it.path("name").asText()))
                .column("Description", "description")
                .column("Kind", "kind")
                .minor()
                .orEmpty(
                    "There is no job that you may run",
                    "A job needs a definition on the server, and the same on each node.",
                    DefinitionPages.adding(visit)))
        .under("Jobs", JobPages.LIST)
        .about(text("Choose what to run. Its values and nodes come next."));
  }

  private static DomContent now(Form form) {
    return form.submit("Start the job");
  }

  private static DomContent later(Form form) {
    Map<String, String> repeats = Names.labelled("cron", "Again and again", "once", "Once");
    return form.add(h2("When"))
        .add(
            Editor.abreast(
                form,
                Field.text("name", "The schedule's name").required(),
                Field.select("repeats", "It starts", repeats)))
        .add(
            Editor.onlyIf(
                "repeats",
                List.of("cron"),
                Editor.abreast(
                    form,
                    Field.text("cron", "At")
                        .example("30 2 * * *")
                        .hint("Minute, hour, day, month and weekday, as in a crontab."),
                    Field.text("zone", "Time zone").value("UTC").hint("Such as Europe/Berlin."))))
        .add(
            Editor.onlyIf(
                "repeats",
                List.of("once"),
                form.part(Field.text("at", "At this time, in UTC").attr("type", "datetime-local"))))
        .submit("Add the schedule");
  }

  private static DomContent preview(Visit visit) {
    ObjectNode order = OrderForm.of(visit).read();
    if (Stream.of("nodes", "group", "rule", "query").noneMatch(order::has)) {
      return p("Name nodes, or choose a group or a condition, to see them here.")
          .withClass("muted");
    }
    Map<Boolean, List<String>> nodes =
        visit
            .api()
            .post(Url.of("/jobs/preview"), order)
            .path("nodes")
            .valueStream()
            .collect(
                Collectors.partitioningBy(
                    node -> node.path("online").asBoolean(),
                    Collectors.mapping(node -> node.path("node").asText(), Collectors.toList())));
    List<String> online = requireNonNull(nodes.get(true));
    List<String> offline = requireNonNull(nodes.get(false));
    return each(
        Ui.figures(
            Ui.figure("Online", Ui.count(online.size()), online.isEmpty() ? Tone.PLAIN : Tone.GOOD),
            Ui.figure(
                "Offline", Ui.count(offline.size()), offline.isEmpty() ? Tone.PLAIN : Tone.WARN)),
        named(visit, "These can begin at once", online),
        named(visit, "These begin if their job agent connects by the deadline", offline));
  }

  private static DomContent named(Visit visit, String heading, List<String> nodes) {
    return Ui.when(
        !nodes.isEmpty(),
        () ->
            div(h3(heading), Names.some(nodes, name -> Names.node(visit, name), Ui::muted))
                .withClass("finding"));
  }

  private static Reply start(Visit visit) {
    JsonNode job = visit.api().post(JobPages.LIST, OrderForm.of(visit).read());
    return new Reply.Redirect(Url.of("/jobs/{}", job.path("id")), "");
  }

  private static Reply schedule(Visit visit) {
    ObjectNode body = Json.MAPPER.createObjectNode().put("name", visit.text("name"));
    if (visit.text("repeats").equals("once")) {
      body.put("at", visit.text("at") + "Z");
    } else {
      body.put("cron", visit.text("cron")).put("zone", visit.text("zone"));
    }
    visit.api().post(Url.of("/job-schedules"), body.set("job", OrderForm.of(visit).read()));
    return new Reply.Redirect(
        JobPages.SCHEDULES, "The schedule is added. Its nodes are found each time it starts.");
  }
}
