/**
 * YAML as Puppet reads it. SnakeYAML only parses: what a scalar means, and how keys merge, follows
 * Ruby's Psych, which departs from both YAML 1.1 and 1.2.
 */
@NullMarked
package flyloft.yaml;

import org.jspecify.annotations.NullMarked;
