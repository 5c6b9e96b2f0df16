/** What a key's values must look like: a JSON Schema, a Java plugin or a Puppet type. */
@NullMarked
package flyloft.hiera.model;

import org.jspecify.annotations.NullMarked;
