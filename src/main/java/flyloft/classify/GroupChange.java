package flyloft.classify;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.rules.Rule;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A delta to a group. Null keeps a field, and empty text removes the environment or the rule.
 *
 * @param content see {@link Content#merged}
 */
public record GroupChange(
    @Nullable String name,
    @Nullable String description,
    @Nullable UUID parent,
    @Nullable String environment,
    @Nullable Boolean environmentTrumps,
    @Nullable JsonNode rule,
    Content content) {

  public Group applyTo(Group group) {
    String kept = environment == null ? group.environment() : environment;
    String given = kept == null || kept.isEmpty() ? null : kept;
    return new Group(
        group.id(),
        requireNonNullElse(name, group.name()),
        requireNonNullElse(description, group.description()),
        requireNonNullElse(parent, group.parent()),
        given,
        requireNonNullElse(environmentTrumps, given != null && group.environmentTrumps()),
        rule == null ? group.rule() : "".equals(rule.textValue()) ? null : Rule.normalised(rule),
        group.pins(),
        group.content().merged(content),
        group.serialNumber(),
        group.lastEdited());
  }
}
