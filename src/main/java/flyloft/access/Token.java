package flyloft.access;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A credential, without its secret.
 *
 * @param session true for one that a sign-in gave
 * @param permissions null for all that its user has; it never has more than they
 * @param usedAt to the minute
 */
public record Token(
    long id,
    String user,
    String label,
    boolean session,
    @Nullable List<String> permissions,
    Instant createdAt,
    Instant expiresAt,
    @Nullable Instant usedAt) {

  boolean covers(Permission permission) {
    return permissions == null || permissions.contains(permission.toString());
  }
}
