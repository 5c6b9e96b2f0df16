package flyloft.impact;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.secrets.Redactor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that an analysis says of some nodes. It is redacted before it is compared or kept. */
public record Finding(
    Kind kind,
    @Doc("A resource, a source, a message or a cause.") String subject,
    List<ParameterDiff> parameters) {

  /** In the order of a report. */
  public enum Kind {
    FAILURE,
    REMOVED,
    ADDED,
    CHANGED,
    ORDER,
    FILE,
    UNKNOWN,
    NOTE,
    CAUSE
  }

  /** A side is null where the parameter is not set, and both are where there are lines. */
  public record ParameterDiff(
      String name,
      @Nullable JsonNode before,
      @Nullable JsonNode after,
      @Doc("For text of several lines: those that differ, after - or +.") List<String> lines) {
    public ParameterDiff {
      before = before == null || before.isNull() || before.isMissingNode() ? null : before;
      after = after == null || after.isNull() || after.isMissingNode() ? null : after;
    }

    private ParameterDiff redacted(Redactor redactor) {
      return new ParameterDiff(
          redactor.text(name),
          before == null ? null : redactor.data(before),
          after == null ? null : redactor.data(after),
          lines.stream().map(redactor::text).toList());
    }
  }

  static Finding of(Kind kind, String subject) {
    return new Finding(kind, subject, List.of());
  }

  Finding redacted(Redactor redactor) {
    return new Finding(
        kind,
        redactor.text(subject),
        parameters.stream().map(change -> change.redacted(redactor)).toList());
  }
}
