/** What starts deploys from outside: Stagehand's deploy API, and Git hosts' webhooks. */
@NullMarked
package flyloft.adapters.deploy;

import org.jspecify.annotations.NullMarked;
