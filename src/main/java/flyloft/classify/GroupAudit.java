package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Enters what changed in a group. Of parameters and variables it gives the names only. */
final class GroupAudit {
  private static final Map<String, Function<Group, @Nullable Object>> FIELDS =
      Map.of(
          "name", Group::name,
          "description", Group::description,
          "parent", Group::parent,
          "environment", Group::environment,
          "environment_trumps", Group::environmentTrumps,
          "rule", Group::rule);

  private GroupAudit() {}

  static void record(Handle tx, Actor actor, Optional<Group> stored, Group group) {
    Group old = stored.orElse(Group.blank(group.id(), group.name(), group.id()));
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("id", group.id());
    FIELDS.forEach(
        (name, field) -> {
          if (!Objects.equals(field.apply(old), field.apply(group))) {
            details.put(name, field.apply(group));
          }
        });
    Set<Place> kept = group.content().places().keySet();
    Map.of(
            "pinned", lacking(group.pins(), Set.copyOf(old.pins())),
            "unpinned", lacking(old.pins(), Set.copyOf(group.pins())),
            "set", lacking(differing(old.content(), group.content()), Set.of()),
            "removed", lacking(List.copyOf(old.content().places().keySet()), kept))
        .forEach(
            (name, list) -> {
              if (!list.isEmpty()) {
                details.put(name, list);
              }
            });
    AuditStore.add(
        tx, actor, stored.isEmpty() ? "group.create" : "group.change", group.name(), details);
  }

  private static <T> List<String> lacking(List<T> all, Set<T> others) {
    return all.stream().filter(one -> !others.contains(one)).map(Object::toString).toList();
  }

  /** The places that are new, or whose value is not written as it was. */
  static List<Place> differing(Content old, Content content) {
    Map<Place, JsonNode> before = old.places();
    return content.places().entrySet().stream()
        .filter(
            entry ->
                !before.containsKey(entry.getKey())
                    || !String.valueOf(before.get(entry.getKey()))
                        .equals(entry.getValue().toString()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
