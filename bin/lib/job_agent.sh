# shellcheck shell=bash
# Runs the module's job agent as an enrolled node of a sandbox. It replaces this process.

sandbox_job-agent() {
  prepare_agent "${1:-}"
  local home=$DIR/agents/$1 jobs=${2:-}
  [[ -f $jobs ]] || die "give a YAML file with the jobs that $1 allows. See docs/jobs.md"
  [[ -f $home/ssl/certs/$1.pem ]] || die "$1 has no certificate. Run first: bin/demo agent --dir $DIR $1"
  # A job has a clean environment, so these two carry what the sandbox's Ruby needs.
  printf '#!/usr/bin/env bash\nFLYLOFT_CACHE=%q\nsource %q\nuse_host %q\nhost_ruby "$@"\n' \
    "$CACHE" "$LIB/sandbox.sh" "$PUPPET" | generate "$home/bin/ruby"
  printf '#!/usr/bin/env bash\nshift\nFLYLOFT_CACHE=%q exec %q agent --dir %q %q "$@"\n' \
    "$CACHE" "$ROOT/bin/demo" "$DIR" "$1" | generate "$home/bin/puppet"
  chmod +x "$home"/bin/{ruby,puppet}
  job_agent_conf "$1" "$jobs" | generate "$home/job-agent.yaml"
  chmod 600 "$home/job-agent.yaml"
  host_ruby "$ROOT/module/files/agent/agent.rb" "$home/job-agent.yaml"
}

job_agent_conf() {
  local home=$DIR/agents/$1 server
  home=${home//\'/\'\'}
  echo 'servers:'
  for ((server = 1; server <= SERVERS; server++)); do echo "  - https://localhost:$(server_port $server)"; done
  cat <<CONF
ca_file: '$home/ssl/certs/ca.pem'
crl_file: '$home/ssl/crl.pem'
certificate_file: '$home/ssl/certs/$1.pem'
key_file: '$home/ssl/private_keys/$1.pem'
state_dir: '$home/jobs'
puppet: '$home/bin/puppet'
ruby: '$home/bin/ruby'
jobs:
CONF
  sed '1s/^\xEF\xBB\xBF//; /^---\s*$/d; s/^/  /' "$2"
}
