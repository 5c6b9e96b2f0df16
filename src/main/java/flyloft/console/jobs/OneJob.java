package flyloft.console.jobs;

import static flyloft.access.Permission.JOBS_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static j2html.TagCreator.b;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Live;
import flyloft.console.editors.Names;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import j2html.tags.specialized.PreTag;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A job: each node's progress, and the log. Both follow it while it runs. */
final class OneJob {
  private static final int EVENTS = 500;
  private static final Pattern COLOURS = Pattern.compile("\u001b\\[[0-9;]*m");

  private OneJob() {}

  static List<Page> all() {
    List<Page> pages =
        new ArrayList<>(
            Confirmation.page("/jobs/{id}/cancel", JOBS_RUN, OneJob::cancellation, OneJob::cancel));
    pages.add(Page.get("/jobs/{id}", JOBS_READ, OneJob::show));
    pages.add(Page.get("/jobs/{id}/stream", JOBS_READ, OneJob::stream));
    return pages;
  }

  private static Url own(Visit visit, String tail) {
    return Url.of("/jobs/{}" + tail, visit.name("id"));
  }

  private static View show(Visit visit) {
    JsonNode job = visit.api().get(own(visit, ""));
    boolean running = job.path("state").asText().equals("running");
    String definition = job.path("definition").asText();
    Properties values = new Properties();
    job.path("values").forEachEntry((name, value) -> values.add(name, Ui.value(value)));
    return Editor.styled(
            View.of(
                "#%s %s".formatted(job.path("id"), definition),
                Live.part(running, visit.here(), standing(visit, job, running), runs(visit)),
                Ui.when(!Live.isRefresh(visit), () -> log(visit, running)),
                Ui.when(!job.path("values").isEmpty(), () -> Ui.card("Values", values.done()))))
        .using("log.js")
        .under("Jobs", JobPages.LIST)
        .about(
            span(
                text("Started by " + job.path("started_by").asText() + ", "),
                Times.exact(job.path("started_at"))),
            Ui.when(
                job.hasNonNull("schedule"),
                () -> span("By the schedule " + job.path("schedule").asText())));
  }

  private static DomContent standing(Visit visit, JsonNode job, boolean running) {
    JsonNode runs = job.path("runs");
    long all = runs.valueStream().mapToLong(JsonNode::asLong).sum();
    long open = runs.path("waiting").asLong() + runs.path("running").asLong();
    Url page = visit.here().without("cursor");
    Stream<DomContent> states =
        runs.propertyStream()
            .map(
                it ->
                    Ui.figure(
                        Ui.words(it.getKey()),
                        Ui.count(it.getValue()),
                        Tone.of(it.getKey()),
                        page.with("state", it.getKey())));
    return each(
        div(
                Ui.row(Ui.badge(job.path("state").asText()), Live.bar(all - open, all)),
                actions(visit, job, all))
            .withClass("apart"),
        Ui.figures(
            Stream.concat(
                    Stream.of(
                        Ui.figure("All nodes", Ui.count(all), Tone.PLAIN, page.without("state"))),
                    states)
                .toArray(DomContent[]::new)),
        Ui.when(
            running && runs.path("waiting").asLong() == open,
            () ->
                p("A node waits until its job agent is connected and its turn has come.")
                    .withClass("hint")));
  }

  private static DomContent actions(Visit visit, JsonNode job, long all) {
    if (!visit.caller().hasSome(JOBS_RUN, job.path("definition").asText())) {
      return each();
    } else if (job.path("state").asText().equals("running")) {
      return Ui.danger(own(visit, "/cancel"), "Cancel the job");
    }
    long succeeded = job.at("/runs/succeeded").asLong();
    Url again =
        JobPages.NEW.with("definition", job.path("definition")).with("again", job.path("id"));
    return Ui.row(
        Ui.when(
            succeeded > 0 && succeeded < all,
            () ->
                Ui.button(
                    again.with("only", "unsuccessful"),
                    "Retry " + Ui.count(all - succeeded, "node"))),
        Ui.button(again, "Run again"));
  }

  private static DomContent runs(Visit visit) {
    Url page = visit.here().without("after");
    return div(Table.paged("Nodes", visit, visit.page(visit.passing(own(visit, "/runs"), "state")))
            .column("Node", run -> Names.node(visit, run.path("node").asText()))
            .column("State", run -> Ui.badge(run.path("state").asText()))
            .column("Message", "message")
            .minor()
            .column("Took", OneJob::took)
            .minor()
            .actions(run -> Ui.link(page.with("node", run.path("node")), "Log"))
            .orEmpty("No node is in this state", "Choose another above."))
        .withClass("stack runs");
  }

  private static DomContent took(JsonNode run) {
    if (!run.hasNonNull("started_at")) {
      return Ui.muted("–");
    }
    Instant end =
        run.hasNonNull("ended_at") ? Instant.parse(run.path("ended_at").asText()) : Instant.now();
    return text(
        Times.length(Duration.between(Instant.parse(run.path("started_at").asText()), end)));
  }

  // log.js adds the events that come later in the same form.
  private static DomContent log(Visit visit, boolean running) {
    JsonNode page =
        visit
            .api()
            .get(visit.passing(own(visit, "/events"), "node", "after").with("limit", EVENTS));
    PreTag log =
        pre()
            .withId("log")
            .withTabindex(0)
            .attr("role", "log")
            .attr("aria-label", "Log")
            .attr("aria-live", "off");
    String node = "";
    String last = visit.text("after");
    for (JsonNode event : page.path("items")) {
      if (!event.path("node").asText().equals(node)) {
        node = event.path("node").asText();
        log.with(b(node));
      }
      String kind = event.path("kind").asText();
      String text = COLOURS.matcher(event.path("text").asText()).replaceAll("");
      log.with(
          kind.matches("stdout|stderr")
              ? span(text).withClass(kind)
              : span((kind + " " + text).strip()).withClass("state"));
      last = event.path("number").asText();
    }
    Url rest = visit.here().with("after", last);
    if (running) {
      log.withData("node", node)
          .withData(
              "stream", visit.passing(own(visit, "/stream"), "node").with("after", last).href());
    }
    boolean ofOne = !visit.text("node").isEmpty();
    return Ui.card(
        ofOne ? "Log of " + visit.text("node") : "Log",
        log,
        Ui.when(!running && page.hasNonNull("next"), () -> Ui.row(Ui.button(rest, "Next part"))),
        Ui.when(ofOne, () -> Ui.more(visit.here().without("node").without("after"), "All nodes")));
  }

  private static Reply stream(Visit visit) {
    return new Reply.Raw(
        visit
            .api()
            .respond(
                visit.passing(own(visit, "/stream"), "node", "after"),
                Map.of("last-event-id", visit.request().header("last-event-id"))));
  }

  private static Confirmation cancellation(Visit visit) {
    JsonNode job = visit.api().get(own(visit, ""));
    return Confirmation.of(
        "Cancel #%s %s?".formatted(job.path("id"), job.path("definition").asText()),
        "Cancel the job",
        own(visit, ""),
        "It is running on %s. Each process gets TERM, and KILL 5 seconds later."
            .formatted(Ui.count(job.at("/runs/running").asLong(), "node")),
        "It is waiting for %s, where it will not begin."
            .formatted(Ui.count(job.at("/runs/waiting").asLong(), "node")),
        "Nothing that it has done is undone.");
  }

  private static Reply cancel(Visit visit) {
    visit.api().post(own(visit, "/cancel"), Map.of());
    return new Reply.Redirect(own(visit, ""), "The job is cancelled.");
  }
}
