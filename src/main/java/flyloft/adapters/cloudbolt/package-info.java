/** Puppet 3's URLs, which CloudBolt calls under its setting "Before 4.4". */
@NullMarked
package flyloft.adapters.cloudbolt;

import org.jspecify.annotations.NullMarked;
