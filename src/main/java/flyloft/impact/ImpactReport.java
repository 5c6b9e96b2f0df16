package flyloft.impact;

import flyloft.api.Doc;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that an analysis has found so far. */
public record ImpactReport(
    ImpactRun run,
    @Doc("Failures first, then changes, the widest first.") List<FindingGroup> groups,
    @Doc("By name.") List<NodeImpact> nodes) {

  /** The sections of a report, in order. */
  public enum Topic {
    FAILURES,
    CATALOGS,
    FILES,
    UNKNOWN,
    NOTES,
    CAUSES;

    static Topic of(Finding finding) {
      return switch (finding.kind()) {
        case FAILURE -> FAILURES;
        case REMOVED, ADDED, CHANGED, ORDER -> CATALOGS;
        case FILE -> FILES;
        case UNKNOWN -> UNKNOWN;
        case NOTE -> NOTES;
        case CAUSE -> CAUSES;
      };
    }
  }

  /** The findings that hold for exactly these nodes. */
  public record FindingGroup(Topic topic, List<String> nodes, List<Finding> findings) {}

  /** One node. */
  public record NodeImpact(String name, String environment, Outcome outcome, int compiles) {}

  private record Audience(Topic topic, List<String> nodes) {}

  static List<FindingGroup> grouped(Map<Finding, List<String>> nodesByFinding) {
    Map<Audience, List<Finding>> groups = new HashMap<>();
    nodesByFinding.forEach(
        (finding, nodes) ->
            groups
                .computeIfAbsent(new Audience(Topic.of(finding), nodes), key -> new ArrayList<>())
                .add(finding));
    Comparator<Finding> order = Comparator.comparing(Finding::kind).thenComparing(Finding::subject);
    return groups.entrySet().stream()
        .map(
            group ->
                new FindingGroup(
                    group.getKey().topic,
                    group.getKey().nodes,
                    group.getValue().stream().sorted(order).toList()))
        .sorted(
            Comparator.comparing(FindingGroup::topic)
                .thenComparing(group -> -group.nodes.size())
                .thenComparing(group -> group.nodes.get(0))
                .thenComparing(group -> group.findings.get(0), order))
        .toList();
  }
}
