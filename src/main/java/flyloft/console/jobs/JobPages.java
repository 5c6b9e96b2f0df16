package flyloft.console.jobs;

import static flyloft.access.Permission.JOBS_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table of the jobs' pages, and their lists. */
public final class JobPages {
  static final Url LIST = Url.of("/jobs");
  static final Url NEW = Url.of("/jobs/new");
  static final Url SCHEDULES = Url.of("/jobs/schedules");

  private JobPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/jobs", JOBS_READ, JobPages::list).inMenu(Page.Section.OPERATE, "Jobs"),
                Page.get("/jobs/agents", JOBS_READ, JobPages::agents),
                Page.get("/jobs/schedules", JOBS_RUN, JobPages::schedules)),
            Confirmation.page(
                "/jobs/schedules/{name}/remove",
                JOBS_RUN,
                JobPages::scheduleRemoval,
                JobPages::removeSchedule),
            OrderPages.all(),
            DefinitionPages.all(),
            OneJob.all())
        .flatMap(List::stream)
        .toList();
  }

  static View tabbed(Visit visit, DomContent... content) {
    Tabs tabs =
        new Tabs(visit)
            .add("History", LIST)
            .add("Schedules", SCHEDULES, JOBS_RUN)
            .add("Definitions", DefinitionPages.LIST)
            .add("Agents", Url.of("/jobs/agents"));
    return Editor.styled(View.of("Jobs", tabs.done(), each(content)));
  }

  static ATag link(JsonNode id, String label) {
    return Ui.link(Url.of("/jobs/{}", id), label);
  }

  private static View list(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged("Jobs", visit, visit.page(visit.passing(LIST, "definition", "node")))
                .column(
                    "Job",
                    job ->
                        link(
                            job.path("id"),
                            "#%s %s".formatted(job.path("id"), job.path("definition").asText())))
                .column("State", job -> Ui.badge(job.path("state").asText()))
                .column(
                    "Nodes",
                    job ->
                        text(
                            job.path("runs")
                                .propertyStream()
                                .map(runs -> Ui.count(runs.getValue()) + " " + runs.getKey())
                                .collect(Collectors.joining(", "))))
                .column("By", "started_by")
                .minor()
                .ago("Started", "started_at")
                .minor()
                .orEmpty(
                    "No such jobs",
                    "Run a job: a command, a Puppet run or a task, on the nodes that you choose.");
    List<String> definitions = Suggestions.from(visit, DefinitionPages.ENDPOINT, "name").toList();
    return tabbed(
            visit,
            Filters.of(
                    visit,
                    Field.select("definition", "Definition", definitions).orNone("Any"),
                    Field.text("node", "Node").example("Its whole name"))
                .over(table))
        .offering(
            Ui.when(
                visit.may(JOBS_RUN),
                () -> Ui.primary(NEW.with("nodes", visit.text("node")), "Run a job")));
  }

  private static View agents(Visit visit) {
    return tabbed(
        visit,
        Table.paged("Agents", visit, visit.page(Url.of("/job-agents")))
            .column("Node", agent -> Names.node(visit, agent.path("node").asText()))
            .column("Server", "server")
            .ago("Connected", "connected_at")
            .minor()
            .orEmpty(
                "No job agent is connected",
                "Give your nodes the class flyloft::agent. Its agent dials out, so they open no port."));
  }

  private static View schedules(Visit visit) {
    return tabbed(
            visit,
            Table.paged("Schedules", visit, visit.page(Url.of("/job-schedules")))
                .column("Schedule", "name")
                .column("Definition", "definition")
                .minor()
                .column(
                    "When",
                    it ->
                        it.hasNonNull("cron")
                            ? each(
                                code(it.path("cron").asText()),
                                Ui.muted(" " + it.path("zone").asText()))
                            : text("Once"))
                .minor()
                .ago("Next", "next_at")
                .column("Last", JobPages::lastTime)
                .minor()
                .column("Owner", "owner")
                .minor()
                .actions(
                    it -> Ui.danger(Url.of("/jobs/schedules/{}/remove", it.path("name")), "Remove"))
                .orEmpty(
                    "No schedules",
                    "Schedule a job to have it start later, once or again and again."))
        .offering(Ui.primary(OrderPages.LATER, "Schedule a job"));
  }

  private static DomContent lastTime(JsonNode schedule) {
    String problem = schedule.path("last_problem").asText();
    return Ui.row(
        Times.ago(schedule.path("last_at")),
        Ui.when(
            schedule.hasNonNull("last_job"),
            () -> link(schedule.path("last_job"), "#" + schedule.path("last_job"))),
        Ui.when(!problem.isEmpty(), () -> span(problem).withClass("error")));
  }

  private static Confirmation scheduleRemoval(Visit visit) {
    return Confirmation.of(
        "Remove the schedule " + visit.name("name") + "?",
        "Remove the schedule",
        SCHEDULES,
        "It starts no more jobs.",
        "A job that it has started goes on, and stays in the history.");
  }

  private static Reply removeSchedule(Visit visit) {
    visit.api().delete(Url.of("/job-schedules/{}", visit.name("name")));
    return new Reply.Redirect(SCHEDULES, "The schedule is removed.");
  }
}
