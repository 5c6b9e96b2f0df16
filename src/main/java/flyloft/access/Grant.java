package flyloft.access;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.rules.Field;
import flyloft.rules.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A permission that a team holds.
 *
 * @param rule limits it to the nodes that match
 * @param object narrows it to one object
 * @param reliesOn the fields that the rule reads
 * @param trusted false if a node can enter or leave the rule by what it says of itself
 */
public record Grant(
    long id,
    String permission,
    @Nullable JsonNode rule,
    @Nullable String object,
    List<String> reliesOn,
    boolean trusted) {

  static Grant of(long id, String permission, @Nullable JsonNode rule, @Nullable String object) {
    List<Field> fields = rule == null ? List.of() : Rule.parse(rule).fields().distinct().toList();
    return new Grant(
        id,
        permission,
        rule,
        object,
        fields.stream().map(Field::toString).toList(),
        fields.stream().allMatch(Field::isTrusted));
  }

  public boolean gives(Permission wanted) {
    return permission.equals(Permission.EVERY) || permission.equals(wanted.toString());
  }
}
