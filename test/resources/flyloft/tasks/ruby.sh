#!/usr/bin/env bash
# ruby.sh DIR SCRIPT ARGUMENTS...   Runs a script on Puppet's own Ruby, confined to a scratch node.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
for part in common cache debian java host; do
  # shellcheck source=/dev/null
  source "$here/../../../../bin/lib/$part.sh"
done
use_host 7
host_ruby "$here/confine.rb" "$@"
