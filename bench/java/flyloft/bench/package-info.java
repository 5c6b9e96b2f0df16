/**
 * The load generator behind {@code bin/bench}. A scenario is a subcommand of {@link
 * flyloft.bench.Bench}; docs/performance.md describes the method.
 */
package flyloft.bench;
