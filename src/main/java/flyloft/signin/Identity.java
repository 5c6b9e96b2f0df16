package flyloft.signin;

import flyloft.access.Names;
import flyloft.http.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Someone for whom an outside source vouches.
 *
 * @param source {@code ldap}, {@code oidc} or {@code github}
 * @param subject their lasting id there, which alone says who they are
 * @param name the name that they get here if they are new
 * @param groups as the source names them
 * @param admitted false if they are in none of the groups that may sign in
 */
record Identity(
    String source,
    String subject,
    String name,
    @Nullable String displayName,
    @Nullable String email,
    List<String> groups,
    boolean admitted) {
  private static final int LONGEST_TEXT = 255;

  Identity {
    displayName = storable(displayName);
    email = storable(email);
  }

  private static @Nullable String storable(@Nullable String text) {
    return text != null && text.length() <= LONGEST_TEXT && Json.isStorable(text) ? text : null;
  }

  /** As teams name them. */
  List<String> prefixedGroups() {
    return groups.stream()
        .filter(Json::isStorable)
        .map(group -> Names.group(source, group))
        .distinct()
        .sorted()
        .toList();
  }
}
