/**
 * The CA: certificates, waiting requests, authorities, and the ways to enrol without an operator.
 */
@NullMarked
package flyloft.console.certificates;

import org.jspecify.annotations.NullMarked;
