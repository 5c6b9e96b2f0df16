package flyloft.hiera.lookup;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.secrets.Redactor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Flyloft's levels answer to a lookup, and why. */
public record HieraExplanation(
    String key,
    Outcome outcome,
    @Doc("Merged and interpolated, but not converted.") @Nullable JsonNode value,
    @Doc("As it was asked for, or as lookup_options give it.") JsonNode merge,
    @Doc("Every level, highest first.") List<AskedLevel> levels,
    @Doc("Why it fails, and what else to know.") List<String> notes) {

  public enum Outcome {
    FOUND,
    ABSENT,
    FAILS
  }

  public enum Part {
    USED,
    OVERRIDDEN,
    ABSENT
  }

  public record AskedLevel(
      String level,
      Part part,
      @Doc("As it is stored.") @Nullable JsonNode value,
      String template) {}

  public HieraExplanation noting(List<String> more) {
    List<String> all = Stream.concat(notes.stream(), more.stream()).toList();
    return new HieraExplanation(key, outcome, value, merge, levels, all);
  }

  /** A fact that a level or a value names may be a secret. */
  public HieraExplanation redacted(Redactor redactor) {
    return new HieraExplanation(
        key,
        outcome,
        value == null ? null : redactor.data(value),
        merge,
        levels.stream()
            .map(
                step ->
                    new AskedLevel(
                        redactor.text(step.level),
                        step.part,
                        step.value == null ? null : redactor.data(step.value),
                        step.template))
            .toList(),
        notes.stream().map(redactor::text).toList());
  }
}
