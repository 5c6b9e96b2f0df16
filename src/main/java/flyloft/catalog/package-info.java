/**
 * The traced catalog cache. A compile records its inputs, and its catalog is served again only
 * while each has the same digest. A compile that read anything else, or whose inputs moved while it
 * ran, is not stored.
 */
@NullMarked
package flyloft.catalog;

import org.jspecify.annotations.NullMarked;
