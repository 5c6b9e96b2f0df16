/**
 * Drives {@code bin/demo} from end-to-end tests and the benchmark. Begin at {@link
 * flyloft.sandbox.Sandboxes}; docs/sandbox.md has an example.
 */
package flyloft.sandbox;
