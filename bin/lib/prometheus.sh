# shellcheck shell=bash
# Prometheus's promtool for the test of monitoring/. It is unpacked, and never installed.

# run_promtool ARGUMENTS...   Unpacks it first if need be.
run_promtool() {
  cache_fill promtool-r1 unpack_promtool >&2
  "$CACHE/promtool-r1/usr/bin/promtool" "$@"
}

unpack_promtool() {
  say "Unpacking promtool from Debian bookworm into $CACHE (once)"
  debian_apt bookworm "$1/debs" download prometheus
  debian_unpack "$1/debs" "$1"
}
