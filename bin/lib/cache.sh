# shellcheck shell=bash
# The download cache. An entry is a directory that appears whole, by a rename, or not at all.

CACHE=$(realpath -m "${FLYLOFT_CACHE:-${XDG_CACHE_HOME:-${HOME:?set HOME or FLYLOFT_CACHE}/.cache}/flyloft}")

# cache_fill ENTRY COMMAND...   Unless ENTRY exists, runs COMMAND with an empty directory appended.
cache_fill() {
  local entry=$CACHE/$1
  shift
  [[ ! -d $entry ]] || return 0
  mkdir -p "${entry%/*}" || die "cannot write to the download cache. Set FLYLOFT_CACHE to another directory"
  (
    flock 8
    [[ ! -d $entry ]] || exit 0
    rm -rf "$entry.partial"
    mkdir "$entry.partial"
    "$@" "$entry.partial"
    mv -T "$entry.partial" "$entry"
  ) 8>"$entry.lock"
}
