/**
 * How someone proves who they are, and gets a session: by a local password, LDAP, OIDC or GitHub.
 * Strangers can call all of it, so each step's cost is bounded. Only Postgres remembers anything
 * between two requests.
 */
@NullMarked
package flyloft.signin;

import org.jspecify.annotations.NullMarked;
