package flyloft.access;

import flyloft.http.Versioned;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A person or a program that can call.
 *
 * @param source {@code local}, or where they sign in
 * @param certname a client certificate with this name acts as the user
 * @param missing their source no longer has or admits them, which shuts them out
 * @param teams those that name the user, and those that name one of their {@code groups}
 */
public record User(
    String name,
    String source,
    @Nullable String displayName,
    @Nullable String email,
    @Nullable String certname,
    boolean hasPassword,
    boolean disabled,
    boolean missing,
    List<String> teams,
    List<String> groups,
    Instant createdAt,
    @Nullable Instant signedInAt,
    long version)
    implements Versioned {}
