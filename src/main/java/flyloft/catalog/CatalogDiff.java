package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.catalog.Resources.Resource;
import flyloft.secrets.Redactor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How two catalogs differ, exports included. Real values are compared, and redacted ones are kept.
 * Where a resource was declared does not count, nor the environment's name or the catalog's ids.
 *
 * @param resources by type and title
 * @param reordered whether the resources of both stand in another order, in which agents apply them
 */
public record CatalogDiff(List<ResourceChange> resources, boolean reordered) {
  /** {@code change} is added, removed or changed. A removed resource lists no parameters. */
  public record ResourceChange(
      String change,
      String type,
      String title,
      boolean exported,
      List<ParameterChange> parameters) {}

  /**
   * JSON's null stands for no value. Both sides may read the same once redacted. Beside the real
   * parameters there are (tags), (container) and, in a static catalog, (metadata).
   */
  public record ParameterChange(String name, JsonNode before, JsonNode after) {}

  public boolean hasChanges() {
    return reordered || !resources.isEmpty();
  }

  static CatalogDiff between(CachedCatalog before, CachedCatalog after, Redactor redactor) {
    return between(Resources.of(before), Resources.of(after), redactor);
  }

  static CatalogDiff between(Resources before, Resources after, Redactor redactor) {
    Map<Resources.Key, Resource> old = before.byKey();
    Map<Resources.Key, Resource> now = after.byKey();
    List<ResourceChange> changes = new ArrayList<>();
    old.keySet().stream()
        .filter(key -> !now.containsKey(key))
        .forEach(key -> changes.add(change("removed", key, List.of(), redactor)));
    now.forEach(
        (key, resource) -> {
          Resource earlier = old.get(key);
          var parameters = compare(earlier == null ? Resource.NONE : earlier, resource, redactor);
          if (earlier == null || !parameters.isEmpty()) {
            changes.add(change(earlier == null ? "added" : "changed", key, parameters, redactor));
          }
        });
    changes.sort(
        Comparator.comparing(ResourceChange::type)
            .thenComparing(ResourceChange::title)
            .thenComparing(ResourceChange::exported));
    return new CatalogDiff(changes, !before.orderAmong(after).equals(after.orderAmong(before)));
  }

  private static ResourceChange change(
      String change, Resources.Key key, List<ParameterChange> parameters, Redactor redactor) {
    return new ResourceChange(
        change, key.type(), redactor.text(key.title()), key.exported(), parameters);
  }

  private static List<ParameterChange> compare(Resource before, Resource after, Redactor redactor) {
    Set<String> names = new TreeSet<>(before.parameters().keySet());
    names.addAll(after.parameters().keySet());
    List<ParameterChange> changes = new ArrayList<>();
    for (String name : names) {
      JsonNode old = before.parameters().get(name);
      JsonNode now = after.parameters().get(name);
      boolean wasSensitive = before.sensitive().contains(name);
      boolean isSensitive = after.sensitive().contains(name);
      // As text, since the order of a hash's keys counts.
      if (wasSensitive != isSensitive || !String.valueOf(old).equals(String.valueOf(now))) {
        boolean hidden = wasSensitive || isSensitive;
        changes.add(
            new ParameterChange(
                redactor.text(name), shown(old, hidden, redactor), shown(now, hidden, redactor)));
      }
    }
    return changes;
  }

  private static JsonNode shown(@Nullable JsonNode value, boolean hidden, Redactor redactor) {
    if (value == null) {
      return NullNode.getInstance();
    }
    return hidden ? TextNode.valueOf(Redactor.MARKER) : redactor.data(value);
  }
}
