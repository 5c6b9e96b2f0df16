package flyloft.endpoints;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.http.Versioned;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group without its secrets. */
record ShownGroup(
    String id,
    String name,
    String description,
    @Doc("An id. The root's is its own.") String parent,
    @Doc("Null if it takes its parent's.") @Nullable String environment,
    boolean environmentTrumps,
    @Nullable JsonNode rule,
    List<String> pins,
    JsonNode classes,
    JsonNode configData,
    JsonNode variables,
    @Doc("Its serial number.") long version,
    Instant lastEdited)
    implements Versioned {

  static ShownGroup of(Group group, Redactor redactor) {
    Content content = group.content().map((place, value) -> redactor.data(value));
    return new ShownGroup(
        group.id().toString(),
        group.name(),
        group.description(),
        group.parent().toString(),
        group.environment(),
        group.environmentTrumps(),
        group.rule(),
        group.pins(),
        content.classes(),
        content.configData(),
        content.variables(),
        group.serialNumber(),
        group.lastEdited());
  }
}
