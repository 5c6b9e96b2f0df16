/**
 * The rule language that selects nodes, as Puppet Enterprise's classifier has it. A rule is
 * evaluated in Java or in SQL, with the same result.
 */
@NullMarked
package flyloft.rules;

import org.jspecify.annotations.NullMarked;
