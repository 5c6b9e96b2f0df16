/** Puppet Enterprise's classifier and RBAC APIs, its ways into the CA, and its install scripts. */
@NullMarked
package flyloft.adapters.pe;

import org.jspecify.annotations.NullMarked;
