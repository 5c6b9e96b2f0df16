package flyloft.access;

import flyloft.http.Versioned;
import java.util.List;

/**
 * Users who share permissions.
 *
 * @param members those added by name
 * @param groups outside groups whose users are members too, each as {@code source:group}
 */
public record Team(
    String name,
    String description,
    List<String> members,
    List<String> groups,
    List<Grant> grants,
    long version)
    implements Versioned {}
