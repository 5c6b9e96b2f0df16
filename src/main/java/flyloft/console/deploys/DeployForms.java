package flyloft.console.deploys;

import static flyloft.access.Permission.DEPLOYS_RUN;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Names;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starting a deploy, and removing an environment. */
final class DeployForms {
  static final Url NEW = Url.of("/deploys/new");

  private DeployForms() {}

  static List<Page> all() {
    return Stream.of(
            Page.form("/deploys/new", DEPLOYS_RUN, DeployForms::show, DeployForms::start),
            Confirmation.page(
                "/deploys/all",
                DEPLOYS_RUN,
                visit -> everything(),
                visit -> following(visit.api().post(Url.of("/deploys/all"), Map.of()))),
            Confirmation.page(
                "/deploys/environments/{name}/remove",
                DEPLOYS_RUN,
                DeployForms::removal,
                visit -> following(visit.api().delete(Url.of("/code/{}", visit.name("name"))))))
        .flatMap(List::stream)
        .toList();
  }

  private static View show(Visit visit) {
    Form form =
        Form.of(visit)
            .add(
                Field.text("environments", "Environments")
                    .required()
                    .value(visit.text("environments"))
                    .attr("list", "environments")
                    .hint("One or more, with commas. The branch my-fix is my_fix."),
                Field.text("commit", "Commit")
                    .value(visit.text("commit"))
                    .hint(
                        "Empty is the head of each branch. To go back, give an earlier commit in full."))
            .add(Suggestions.environments(visit))
            .add(
                p("Every server builds the code and then switches to it. Nodes in these environments get it at their next run.")
                    .withClass("hint"));
    return View.of("Deploy", form.cancel(DeployPages.CODE).submit("Deploy"))
        .under("Deploys", DeployPages.CODE);
  }

  private static Reply start(Visit visit) {
    Url deploys = Url.of("/deploys");
    JsonNode environments = Json.MAPPER.valueToTree(Names.typed(visit, "environments"));
    return following(
        visit.api().post(deploys, visit.body("POST", deploys).set("environments", environments)));
  }

  private static Reply following(JsonNode deploy) {
    return new Reply.Redirect(Url.of("/deploys/{}", deploy.path("id")), "");
  }

  private static Confirmation everything() {
    return Confirmation.of(
        "Deploy all branches?",
        "Deploy all",
        DeployPages.CODE,
        "Every environment gets the head of its branch, also one that was set back to an earlier commit.",
        "An environment whose branch is gone is removed, unless it is protected.");
  }

  private static Confirmation removal(Visit visit) {
    String name = visit.name("name");
    String nodes =
        visit
            .api()
            .find(Url.of("/node-counts").with("environment", name))
            .map(counts -> Ui.count(counts.path("total").asLong(), "node"))
            .orElse("nodes");
    return Confirmation.of(
        "Remove the environment " + name + "?",
        "Remove the environment",
        DeployPages.CODE,
        "Its code is removed from every server.",
        "The %s that last ran in it can no longer be compiled there.".formatted(nodes),
        "Its branch stays, and a deploy brings it back.");
  }
}
