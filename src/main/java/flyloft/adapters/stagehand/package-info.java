/**
 * What a Puppet Server elsewhere calls when Stagehand's module or flyloft::remote has wired it, and
 * where their tasks post.
 *
 * <p>Stagehand's scripts hide every failure, and go on with a saved answer or an empty one. So
 * where a secret must be withheld, the answer is one that makes the compile itself fail.
 */
@NullMarked
package flyloft.adapters.stagehand;

import org.jspecify.annotations.NullMarked;
