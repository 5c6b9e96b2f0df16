/**
 * Nodes with their facts, catalogs and reports. Only what changed is written: stable facts apart
 * from volatile ones, and resources and the bodies of reports by their content.
 */
@NullMarked
package flyloft.inventory;

import org.jspecify.annotations.NullMarked;
