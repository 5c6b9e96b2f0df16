package flyloft.console.deploys;

import static flyloft.access.Permission.DEPLOYS_READ;
import static flyloft.access.Permission.DEPLOYS_RUN;
import static flyloft.access.Permission.IMPACT_RUN;
import static j2html.TagCreator.details;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Live;
import flyloft.console.editors.Names;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The table of the deploys' pages, and those that show deploys. */
public final class DeployPages {
  static final Url CODE = Url.of("/deploys");

  private static final Url HISTORY = Url.of("/deploys/history");
  private static final int SHORT_COMMIT = 10;

  private DeployPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/deploys", DEPLOYS_READ, DeployPages::code)
                    .inMenu(Page.Section.CHANGE, "Deploys"),
                Page.get("/deploys/history", DEPLOYS_READ, DeployPages::history)),
            DeployForms.all(),
            List.of(Page.get("/deploys/{id}", DEPLOYS_READ, DeployPages::show)))
        .flatMap(List::stream)
        .toList();
  }

  private static View tabbed(Visit visit, DomContent content) {
    return View.of(
            "Deploys",
            new Tabs(visit).add("Environments", CODE).add("History", HISTORY).done(),
            content)
        .about(text("Each branch of the control repo is an environment, on every server."))
        .offering(
            Ui.when(
                visit.caller().has(DEPLOYS_RUN),
                () -> Ui.button(Url.of("/deploys/all"), "Deploy all branches")),
            Ui.when(visit.may(DEPLOYS_RUN), () -> Ui.primary(DeployForms.NEW, "Deploy")));
  }

  private static DomContent commit(JsonNode commit) {
    String digits = commit.asText("");
    return digits.isEmpty()
        ? Ui.muted("–")
        : TagCreator.code(digits.substring(0, Math.min(SHORT_COMMIT, digits.length())))
            .withTitle(digits);
  }

  private static DomContent link(JsonNode id) {
    return Ui.link(Url.of("/deploys/{}", id), "#" + id);
  }

  /** The API has a row for each environment on each server. */
  private static List<JsonNode> environments(Visit visit) {
    Map<String, ObjectNode> byName = new LinkedHashMap<>();
    for (JsonNode row : visit.api().all(Url.of("/code"))) {
      byName
          .computeIfAbsent(row.path("environment").asText(), unused -> row.deepCopy())
          .withArrayProperty("servers")
          .add(row);
    }
    return List.copyOf(byName.values());
  }

  private static View code(Visit visit) {
    return tabbed(
        visit,
        Table.of("Environments", environments(visit))
            .column(
                "Environment",
                it ->
                    Ui.link(
                        HISTORY.with("environment", it.path("environment")),
                        it.path("environment").asText()))
            .column("Commit", it -> commit(it.path("commit")))
            .minor()
            .column("Servers", DeployPages::servers)
            .column(
                "Deployed",
                it -> Ui.row(link(it.path("deploy")), Times.ago(it.path("deployed_at"))))
            .minor()
            .actions(
                it ->
                    Ui.when(
                        it.hasNonNull("commit"),
                        () -> actions(visit, it.path("environment").asText())))
            .orEmpty(
                "Flyloft has deployed no environment",
                "Set deploy.enabled and deploy.remote on every server, and then deploy a branch."));
  }

  private static DomContent servers(JsonNode environment) {
    List<JsonNode> behind =
        environment
            .path("servers")
            .valueStream()
            .filter(it -> !it.path("current").asBoolean())
            .toList();
    if (behind.isEmpty()) {
      return Ui.badge(
          Tone.GOOD, "current on " + Ui.count(environment.path("servers").size(), "server"));
    }
    return each(
        behind,
        it ->
            Ui.row(
                Ui.badge(Tone.WARN, it.path("up").asBoolean() ? "behind" : "down"),
                span(it.path("server").asText()),
                commit(it.path("server_commit")),
                Ui.when(
                    !it.path("error").asText().isEmpty(),
                    () -> span(it.path("error").asText()).withClass("error"))));
  }

  private static DomContent actions(Visit visit, String environment) {
    return Ui.row(
        Ui.when(
            visit.may(IMPACT_RUN) && !environment.equals("production"),
            () -> Ui.button(Url.of("/impact/new").with("to", environment), "Impact")),
        Ui.when(
            visit.caller().hasSome(DEPLOYS_RUN, environment),
            () ->
                each(
                    Ui.button(DeployForms.NEW.with("environments", environment), "Deploy"),
                    Ui.danger(Url.of("/deploys/environments/{}/remove", environment), "Remove"))));
  }

  private static View history(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged(
                    "Deploys", visit, visit.page(visit.passing(Url.of("/deploys"), "environment")))
                .column("Deploy", it -> link(it.path("id")))
                .styled("tight")
                .column(
                    "Environments",
                    it ->
                        text(
                            (it.path("removal").asBoolean() ? "Removal of " : "")
                                + Names.some(Names.in(it.path("environments")))))
                .column("State", it -> Ui.badge(it.path("state").asText()))
                .column("By", "started_by")
                .minor()
                .ago("Started", "created_at")
                .minor()
                .orEmpty(
                    "No such deploys",
                    "Deploy an environment, or have your Git server's webhook do it on each push.");
    return tabbed(
        visit,
        Filters.of(visit, Field.text("environment", "Environment").example("Its whole name"))
            .over(table));
  }

  private static View show(Visit visit) {
    Url own = Url.of("/deploys/{}", visit.name("id"));
    JsonNode deploy = visit.api().get(own.with("output", true));
    JsonNode steps = deploy.path("steps");
    return Editor.styled(
            View.of(
                "Deploy #" + deploy.path("id"),
                Live.part(
                    deploy.path("finished_at").isNull(),
                    own,
                    Ui.row(
                        Ui.badge(deploy.path("state").asText()),
                        Ui.muted(Ui.count(steps.size(), "environment"))),
                    each(steps.valueStream().map(step -> step(visit, step))))))
        .under("Deploys", CODE)
        .under("History", HISTORY)
        .about(
            span(
                text(
                    "Started by %s (%s), "
                        .formatted(
                            deploy.path("started_by").asText(), deploy.path("via").asText())),
                Times.exact(deploy.path("created_at"))));
  }

  private static DomContent step(Visit visit, JsonNode step) {
    String environment = step.path("environment").asText();
    String error = step.path("error").asText();
    boolean repeatable =
        step.path("state").asText().equals("deployed")
            && visit.caller().hasSome(DEPLOYS_RUN, environment);
    return Ui.card(
        environment.equals("*") ? "Every branch" : environment,
        Ui.row(
            Ui.badge(step.path("state").asText()),
            Ui.when(
                step.hasNonNull("commit"),
                () -> each(span(step.path("branch").asText("")), commit(step.path("commit"))))),
        Ui.when(!error.isEmpty(), () -> Ui.alert(Tone.BAD, error)),
        each(step.path("builds").valueStream().map(DeployPages::build)),
        Ui.when(
            repeatable,
            () ->
                Ui.more(
                    DeployForms.NEW
                        .with("environments", environment)
                        .with("commit", step.path("commit")),
                    "Go back to this")));
  }

  private static DomContent build(JsonNode build) {
    String error = build.path("error").asText();
    String output = build.path("output").asText("");
    return details(
            summary(
                text(build.path("server").asText() + " "),
                Ui.badge(
                    error.isEmpty() ? Tone.GOOD : Tone.BAD, error.isEmpty() ? "built" : "failed"),
                Ui.muted(
                    " in "
                        + Times.length(
                            Duration.between(
                                Instant.parse(build.path("started_at").asText()),
                                Instant.parse(build.path("finished_at").asText()))))),
            Ui.block(
                (build.path("output_truncated").asBoolean() ? "…\n" : "")
                    + (output.isBlank() ? "It printed nothing." : output)))
        .withCondOpen(!error.isEmpty());
  }
}
