package flyloft.http;

import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling, as auth.conf saw it, so that {@code allow-header-cert-info} is obeyed.
 *
 * @param name the name on the certificate; empty without one
 */
public record Client(
    String name, boolean authenticated, @Nullable X509Certificate certificate, String address) {}
