/**
 * Who is calling, and what they may do. Nothing here is cached: each request reads its caller's
 * grants, so a removal holds on every server at once.
 */
@NullMarked
package flyloft.access;

import org.jspecify.annotations.NullMarked;
