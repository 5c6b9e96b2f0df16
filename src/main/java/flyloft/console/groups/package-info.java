/** Node groups: their tree, their rules with a preview of the nodes, and what they give. */
@NullMarked
package flyloft.console.groups;

import org.jspecify.annotations.NullMarked;
