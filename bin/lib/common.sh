# shellcheck shell=bash
# What every script in bin/ needs: the repository's root, messages, and prerequisites.

# shellcheck disable=SC2034
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
LIB=$ROOT/bin/lib

say() { echo "$*" >&2; }

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# The command that installs these Debian packages, as this user would type it.
install_command() {
  if ((EUID == 0)); then echo "apt-get install $*"; else echo "sudo apt-get install $*"; fi
}

# require PROGRAM:PACKAGE...   Names all that is missing at once.
require() {
  local pair programs=() packages=()
  for pair; do
    if ! command -v "${pair%:*}" >/dev/null; then
      programs+=("${pair%:*}")
      [[ " ${packages[*]} " == *" ${pair#*:} "* ]] || packages+=("${pair#*:}")
    fi
  done
  ((${#programs[@]} == 0)) || die "missing ${programs[*]}. Install with: $(install_command "${packages[@]}")"
}

# need_value "$@"   Checks that the option in $1 is followed by its value.
need_value() { [[ -n ${2:-} ]] || die "$1 needs a value"; }

# need_number OPTION VALUE MIN MAX
need_number() {
  if [[ ! $2 =~ ^(0|[1-9][0-9]{0,8})$ ]] || (($2 < $3 || $2 > $4)); then
    die "$1 must be a number from $3 to $4, not '$2'"
  fi
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }
