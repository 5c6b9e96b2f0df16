# shellcheck shell=bash
# PgBouncer for the tests of `doctor`. It is unpacked, and never installed. Source sandbox.sh first.

# Prints where it is, unpacking it first if need be.
pgbouncer_home() {
  cache_fill pgbouncer-r1 unpack_pgbouncer >&2
  echo "$CACHE/pgbouncer-r1"
}

unpack_pgbouncer() {
  say "Unpacking PgBouncer from Debian bookworm into $CACHE (once)"
  debian_apt bookworm "$1/debs" download pgbouncer libc-ares2 libevent-2.1-7
  debian_unpack "$1/debs" "$1"
}

# run_pgbouncer DIR   Becomes PgBouncer, with DIR/pgbouncer.ini. It refuses to stay root.
run_pgbouncer() {
  local home user=() libraries
  home=$(pgbouncer_home)
  if ((EUID == 0)); then
    chown -R nobody: "$1"
    user=(-u nobody)
  fi
  libraries=$(printf '%s:' "$home"/usr/lib/*-linux-gnu)
  LD_LIBRARY_PATH=${libraries%:} exec "$home/usr/sbin/pgbouncer" "${user[@]}" "$1/pgbouncer.ini"
}
