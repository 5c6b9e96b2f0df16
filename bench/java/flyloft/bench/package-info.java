/**
 * The load generator behind {@code bin/bench}. A scenario is a subcommand of {@link
 * flyloft.bench.Bench}; docs/benchmarks.md describes the method.
 */
package flyloft.bench;
