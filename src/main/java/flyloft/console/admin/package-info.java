/** Users, teams, API tokens, secrets, the audit trail and the API's reference. */
@NullMarked
package flyloft.console.admin;

import org.jspecify.annotations.NullMarked;
