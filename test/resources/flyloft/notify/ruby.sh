#!/usr/bin/env bash
# ruby.sh SCRIPT ARGUMENTS...   Runs a script on the Ruby of the sandbox's Puppet 7, from the repository's root.
set -euo pipefail
for part in common cache debian host; do
  # shellcheck source=/dev/null
  source "bin/lib/$part.sh"
done
use_host 7
host_ruby "$@"
