/**
 * Jobs: starting one from its definition, following it, schedules, and the definitions themselves.
 */
@NullMarked
package flyloft.console.jobs;

import org.jspecify.annotations.NullMarked;
