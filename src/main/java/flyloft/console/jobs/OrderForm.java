package flyloft.console.jobs;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.h2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.RuleEditor;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import java.util.List;

/** The values, nodes and pace of a job, in a form that is made from its definition. */
record OrderForm(Visit visit, JsonNode definition) {
  private static final List<String> PACE =
      List.of("concurrency", "batch_size", "batch_pause", "max_failures", "deadline");

  static OrderForm of(Visit visit) {
    return new OrderForm(
        visit, visit.api().get(Url.of("/job-definitions/{}", visit.text("definition"))));
  }

  /** With {@code again}, a job's id, it begins with that job's values and nodes. */
  void addTo(Form form) {
    String again = visit.text("again");
    JsonNode earlier =
        again.isEmpty()
            ? MissingNode.getInstance()
            : visit.api().get(Url.of("/jobs/{}", again)).path("values");
    form.hidden("definition", visit.text("definition"));
    List<Input> inputs =
        Input.SECTIONS.stream().flatMap(section -> Input.of(definition, section)).toList();
    form.add(Ui.when(!inputs.isEmpty(), () -> h2("Values")));
    inputs.forEach(input -> form.add(input.field(earlier.path(input.name()))));
    addTargets(form, again.isEmpty() ? Names.typed(visit, "nodes") : nodesOf(again));
    form.add(
        Editor.folded(
            "Pace",
            PACE.stream().anyMatch(field -> !visit.text(field).isEmpty()),
            Editor.abreast(
                form,
                count("concurrency", "Nodes at once"),
                count("max_failures", "Stop after so many failures"),
                count("batch_size", "Nodes in a batch"),
                Field.text("batch_pause", "Pause between batches").example("5m"),
                Field.text("deadline", "Wait for offline nodes").example("1h"))));
  }

  private static Field count(String name, String label) {
    return Field.text(name, label).attr("type", "number").attr("min", "1");
  }

  private List<String> nodesOf(String job) {
    return visit.api().all(Url.of("/jobs/{}/runs", job).with("fields", "node,state")).stream()
        .filter(
            run -> visit.text("only").isEmpty() || !run.path("state").asText().equals("succeeded"))
        .map(run -> run.path("node").asText())
        .toList();
  }

  private void addTargets(Form form, List<String> nodes) {
    form.add(h2("Nodes"))
        .add(
            Field.area("nodes", "Certnames", 2)
                .value(String.join("\n", nodes))
                .hint("The job runs on the nodes that meet all that you give here and below."));
    if (visit.may(NODES_READ)) {
      JsonNode rule = RuleEditor.linked(visit);
      form.add(
              Suggestions.group(visit, "group", "In the group")
                  .orNone("Any")
                  .value(visit.text("group")))
          .add(RuleEditor.show(visit, form, rule))
          .add(
              Editor.folded(
                  "Found by a query",
                  !visit.text("query").isEmpty(),
                  form.part(
                      Field.area("query", "PQL", 2)
                          .value(visit.text("query"))
                          .example("nodes[certname] { latest_report_status = \"failed\" }"))));
    }
  }

  /** The body of POST /jobs. */
  ObjectNode read() {
    ObjectNode order = visit.body("POST", JobPages.LIST).remove(List.of("nodes", "rule"));
    List<String> nodes = Names.typed(visit, "nodes");
    if (!nodes.isEmpty()) {
      order.set("nodes", Json.MAPPER.valueToTree(nodes));
    }
    RuleEditor.read(visit).ifPresent(rule -> order.set("rule", rule));
    for (String section : Input.SECTIONS) {
      ObjectNode values = order.putObject(section);
      Input.of(definition, section)
          .forEach(input -> input.read(visit).ifPresent(value -> values.set(input.name(), value)));
    }
    return order;
  }
}
