#!/usr/bin/env bash
# Usage: ruby.sh PROGRAM ARGUMENTS, or ruby.sh --puppet SCRATCH_DIR ACTION ARGUMENTS
# Runs a program on the sandbox's Ruby, or its Puppet with all of its own directories in SCRATCH_DIR.
set -euo pipefail

# shellcheck source=bin/lib/sandbox.sh
source "$(dirname "$(realpath "$0")")/../../../../bin/lib/sandbox.sh"
use_host 7
[[ $1 == --puppet ]] || host_ruby "$@"
DIR=$2 PRODUCTION=false
agent_conf scratch | generate "$DIR/agents/scratch/puppet.conf"
puppet_as scratch "${@:3}"
