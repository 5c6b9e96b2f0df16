package flyloft.notify;

import flyloft.inventory.Report;
import flyloft.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Which runs a receiver hears of. An empty part lets all through. */
record RunFilter(Set<String> statuses, Set<String> environments, Optional<Rule> rule) {
  static final RunFilter NONE = new RunFilter(Set.of(), Set.of(), Optional.empty());
  static final List<String> STATUSES = List.of("failed", "changed", "noop", "unchanged");

  /** As the API gives a node's status. */
  static String status(Report report) {
    String own = report.payload().path("status").asText();
    return own.equals("unchanged") && report.payload().path("noop_pending").asBoolean()
        ? "noop"
        : own;
  }

  /** As far as the report alone can tell. */
  boolean mayAdmit(Report report) {
    return (statuses.isEmpty() || statuses.contains(status(report)))
        && (environments.isEmpty()
            || environments.contains(report.payload().path("environment").asText()));
  }

  boolean admitsNode(Handle db, String certname) {
    return rule.map(it -> it.matches(SourceStore.subject(db, certname, it))).orElse(true);
  }
}
