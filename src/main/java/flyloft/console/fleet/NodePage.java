package flyloft.console.fleet;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.NODES_WRITE;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One node at a glance, and what can be done to it. */
public final class NodePage {
  private static final List<Map.Entry<String, String>> KEY_FACTS =
      List.of(
          Map.entry("System", "/os/name"),
          Map.entry("Release", "/os/release/full"),
          Map.entry("Kernel", "/kernelrelease"),
          Map.entry("Address", "/networking/ip"),
          Map.entry("Processors", "/processors/count"),
          Map.entry("Memory", "/memory/system/total"),
          Map.entry("Uptime", "/system_uptime/uptime"),
          Map.entry("Puppet", "/puppetversion"));

  private NodePage() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(Page.get("/nodes/{name}", NODES_READ, NodePage::show)),
            Page.form("/nodes/{name}/run", JOBS_RUN, NodePage::askToRun, NodePage::run),
            Confirmation.page(
                "/nodes/{name}/deactivate",
                NODES_WRITE,
                NodePage::askToDeactivate,
                NodePage::deactivate),
            Confirmation.page(
                "/nodes/{name}/decommission",
                NODES_WRITE,
                NodePage::askToDecommission,
                NodePage::decommission))
        .flatMap(List::stream)
        .toList();
  }

  private static View show(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    Url reports = Url.of("/reports").with("node", frame.name());
    return frame.view(
        Ui.when(frame.node().path("status").asText().equals("failed"), () -> failure(frame)),
        Ui.columns(
            Ui.stack(
                Ui.card(
                    "Latest runs",
                    ReportPages.columns(
                            Table.of("Latest runs", visit.api().first(8, reports)),
                            ReportPages.NO_NODE)
                        .orEmpty("No reports", "A report comes at the end of each Puppet run."),
                    Ui.more(frame.url("/reports"), "All reports"))),
            Ui.stack(
                Ui.card("Machine", machine(frame), Ui.more(frame.url("/facts"), "All facts")),
                Ui.when(
                    visit.may(CERTIFICATES_READ),
                    () -> Ui.card("Certificate", Ui.orReason(() -> certificate(frame)))))));
  }

  private static DomContent failure(NodeFrame frame) {
    Url report = Url.of("/reports/{}", frame.node().path("report"));
    return each(
        frame.visit().api().find(report).stream()
            .map(
                found ->
                    Ui.card(
                        "Why the latest run failed",
                        ReportParts.errors(found),
                        Ui.more(report, "The report"))));
  }

  private static DomContent machine(NodeFrame frame) {
    ObjectNode facts = NodeFactPages.facts(frame);
    Properties shown = new Properties();
    KEY_FACTS.forEach(fact -> shown.add(fact.getKey(), facts.at(fact.getValue())));
    return shown
        .add("Facts sent", Times.ago(frame.node().path("facts_at")))
        .add("Catalog sent", Times.ago(frame.node().path("catalog_at")))
        .done();
  }

  private static DomContent certificate(NodeFrame frame) {
    Url url = Url.of("/certificates/{}", frame.name());
    JsonNode certificate = frame.visit().api().get(url);
    return each(
        new Properties()
            .add("State", Ui.badge(certificate.path("state").asText()))
            .add("Expires", Times.ago(certificate.path("expires_at")))
            .add("Serial", certificate.path("serial"))
            .add("Other names", certificate.path("alt_names"))
            .add("Fingerprint", code(certificate.path("fingerprint").asText()))
            .done(),
        Ui.more(url, "Details"));
  }

  private static View askToRun(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    List<String> runs =
        visit.api().all(Url.of("/job-definitions")).stream()
            .filter(definition -> definition.path("kind").asText().equals("puppet"))
            .map(definition -> definition.path("name").asText())
            .filter(name -> visit.caller().hasSome(JOBS_RUN, name))
            .toList();
    DomContent content =
        runs.isEmpty()
            ? Ui.empty(
                "No job that you may start runs Puppet",
                "Define a job of the kind 'puppet', and allow it in the job agent's configuration on the node.",
                Ui.block(
                    "puppetserver flyloft job definition set puppet --kind puppet --user root"))
            : Form.of(visit)
                .hidden("nodes", frame.name())
                .add(
                    Field.select("definition", "Job", runs)
                        .hint("It starts as soon as the node's job agent is connected."))
                .cancel(frame.url(""))
                .submit("Run now");
    return View.of("Run Puppet on " + frame.name(), content)
        .under("Nodes", Url.of("/nodes"))
        .under(frame.name(), frame.url(""));
  }

  private static Reply run(Visit visit) {
    return new Reply.Redirect(
        Url.of("/jobs/{}", visit.submit("POST", Url.of("/jobs")).path("id")), "");
  }

  private static String exports(NodeFrame frame) {
    Url exported =
        Url.of("/resources")
            .with("node", frame.name())
            .with("exported", true)
            .with("fields", "type");
    int count = frame.visit().api().all(exported).size();
    return count == 0
        ? "It exports no resources, so no other node's catalog changes."
        : "Other nodes stop collecting its %s. Those that purge will remove them at their next run."
            .formatted(Ui.count(count, "exported resource"));
  }

  private static Confirmation askToDeactivate(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    return Confirmation.of(
        "Deactivate " + frame.name() + "?",
        "Deactivate",
        frame.url(""),
        "It is left out of lists and queries until it next runs. Its certificate stays good.",
        exports(frame));
  }

  private static Reply deactivate(Visit visit) {
    visit.api().post(Url.of("/nodes/{}/deactivate", visit.name("name")), Map.of());
    return new Reply.Redirect(
        Url.of("/nodes/{}", visit.name("name")), "Deactivated " + visit.name("name"));
  }

  private static Confirmation askToDecommission(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    return Confirmation.of(
        "Decommission " + frame.name() + "?",
        "Decommission",
        frame.url(""),
        "Its certificate is revoked, so it can no longer run Puppet.",
        "Its facts, catalogs and reports are deleted. This cannot be undone.",
        exports(frame));
  }

  private static Reply decommission(Visit visit) {
    JsonNode done =
        visit.api().post(Url.of("/nodes/{}/decommission", visit.name("name")), Map.of());
    return new Reply.Redirect(
        Url.of("/nodes"),
        "Decommissioned " + visit.name("name") + ". " + done.path("next").asText(""));
  }
}
