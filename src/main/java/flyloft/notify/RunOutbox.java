package flyloft.notify;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.inventory.Command;
import flyloft.inventory.Outbox;
import flyloft.inventory.Report;
import flyloft.secrets.Redactor;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Queues agents' reports, and their failures, as they are stored. A report that is imported or sent
 * to /pdb lacks the agent's own form, and so goes to no receiver.
 */
final class RunOutbox implements Outbox {
  private static final int MOST_DETAILS = 20;
  private static final List<String> TROUBLES =
      List.of("failed", "failed_to_restart", "out_of_sync", "skipped");
  private static final List<String> SUMMARY =
      List.of(
          "certname",
          "environment",
          "configuration_version",
          "transaction_uuid",
          "start_time",
          "end_time",
          "noop");

  private final Map<Topic, List<Receiver>> receivers;
  private final boolean omitsUnchanged;

  RunOutbox(NotifySettings settings) {
    receivers =
        Map.of(
            Topic.REPORT,
            settings.of(Topic.REPORT),
            Topic.RUN_FAILED,
            settings.of(Topic.RUN_FAILED));
    omitsUnchanged = settings.omitsUnchanged();
  }

  @Override
  public boolean needsAsSent(Report report) {
    return receivers.keySet().stream().anyMatch(it -> candidates(it, report).findAny().isPresent());
  }

  @Override
  public boolean takes(Command command) {
    return command instanceof Report report && report.asSent() != null;
  }

  @Override
  public void add(Handle tx, Command command, Redactor redactor) {
    Report report = (Report) command;
    List<String> readers = keys(tx, Topic.REPORT, report);
    if (!readers.isEmpty()) {
      whole(report).queue(tx, readers, redactor);
    }
    List<String> watchers = keys(tx, Topic.RUN_FAILED, report);
    if (!watchers.isEmpty()) {
      failure(report).queue(tx, watchers, redactor);
    }
  }

  private Stream<Receiver> candidates(Topic topic, Report report) {
    return topic == Topic.RUN_FAILED && !RunFilter.status(report).equals("failed")
        ? Stream.empty()
        : receivers.getOrDefault(topic, List.of()).stream()
            .filter(it -> it.filter().mayAdmit(report));
  }

  private List<String> keys(Handle tx, Topic topic, Report report) {
    return candidates(topic, report)
        .filter(receiver -> receiver.filter().admitsNode(tx, report.certname()))
        .map(Receiver::key)
        .toList();
  }

  private Message whole(Report report) {
    ObjectNode sent = Objects.requireNonNull(report.asSent());
    ObjectNode body = sent.objectNode().setAll(sent);
    if (omitsUnchanged) {
      ObjectNode kept = body.putObject("resource_statuses");
      sent.path("resource_statuses")
          .propertyStream()
          .filter(it -> TROUBLES.stream().anyMatch(state -> it.getValue().path(state).asBoolean()))
          .forEach(it -> kept.set(it.getKey(), it.getValue()));
    }
    return new Message(Topic.REPORT, report.certname(), report.producedAt(), body);
  }

  private static Message failure(Report report) {
    ObjectNode payload = report.payload();
    ObjectNode data = payload.objectNode().<ObjectNode>setAll(payload).retain(SUMMARY);
    data.put("report", HexFormat.of().formatHex(report.hash()));
    ArrayNode failures = data.putArray("failures");
    report.events().stream()
        .filter(event -> event.path("status").asText().equals("failure"))
        .limit(MOST_DETAILS)
        .forEach(
            it ->
                failures.add(
                    it.retain("resource_type", "resource_title", "message", "file", "line")));
    ArrayNode errors = data.putArray("errors");
    payload
        .path("logs")
        .valueStream()
        .filter(log -> log.path("level").asText().matches("err|alert|emerg|crit"))
        .limit(MOST_DETAILS)
        .forEach(log -> errors.add(log.path("message")));
    return Message.event(Topic.RUN_FAILED, report.certname(), report.producedAt(), data);
  }
}
