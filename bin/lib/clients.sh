# shellcheck shell=bash
# Runs the real agent and the real command line against a sandbox. Both replace this process.

prepare_agent() {
  [[ $1 =~ ^[a-z0-9_][a-z0-9._-]*$ ]] ||
    die "give a certname of lower-case letters, digits, dots and dashes, such as web01.example.test"
  anything_running || die "$DIR is not running. Start it with: bin/demo start --dir $DIR"
  use_host "$PUPPET"
  agent_conf "$1" | generate "$DIR/agents/$1/puppet.conf"
}

sandbox_ssl() {
  prepare_agent "${1:-}"
  puppet_as "$1" ssl "${@:2}"
}

sandbox_agent() {
  local certname=${1:-} options=()
  prepare_agent "$certname"
  shift
  local home=$DIR/agents/$certname
  [[ -t 1 ]] || options+=(--color false)
  if [[ " $* " != *" --no-noop "* ]] && manages_the_machine "$certname"; then options+=(--noop); fi
  # Even under --noop, the example's db role would call the machine's own Postgres.
  if [[ ${CODE:-$ROOT/example} == "$ROOT/example" && $certname =~ ^db[-0-9.] && " $*" != *" --tags"* ]]; then
    options+=(--tags profile::base::files)
  fi
  if uses_stock_ca && [[ ! -d $home/ssl && ! $* =~ alt_names|csr_attributes|key|curve|ca_|server|certname|ssldir ]]; then
    # The stock CA's answer to a CSR stalls the agent's next request on that connection for 30 seconds.
    # Whatever fails here fails again in the run, which reports it.
    (puppet_as "$certname" ssl submit_request --http_keepalive_timeout 0) &>/dev/null || true
  fi
  preset_module_facts
  puppet_as "$certname" agent --test "${options[@]}" "$@"
}

puppet_as() {
  local home=$DIR/agents/$1
  HOME=$home host_ruby "$HOST/usr/bin/puppet" "$2" --confdir "$home" --vardir "$home/var" "${@:3}"
}

# The apt module's facts would simulate two upgrades in every run, and the ssh module's fail without sshd.
preset_module_facts() {
  export FACTER_apt_has_updates=${FACTER_apt_has_updates:-false}
  export FACTER_apt_has_dist_updates=${FACTER_apt_has_dist_updates:-false}
  if ! command -v sshd >/dev/null; then export FACTER_ssh_client_version_full=0.0 FACTER_ssh_server_version_full=0.0; fi
}

# The prefixes are those of example/manifests/site.pp.
manages_the_machine() { [[ -n $CODE || $1 =~ ^(base|web|db|cache|peer)[-0-9.] ]]; }

agent_conf() {
  local home=$DIR/agents/$1
  cat <<CONF
[main]
certname = $1
server = localhost
serverport = $(server_port 1)
codedir = $home/code
ssldir = $home/ssl
logdir = $home/log
rundir = $home/run
publicdir = $home/public
basemodulepath = $home/code/modules
vendormoduledir = $home/code/vendor_modules
manage_internal_file_permissions = false
CONF
  [[ $PRODUCTION == true ]] || echo 'keylength = 2048'
  # Debian 12's modules read the legacy facts.
  [[ $PUPPET == 7 ]] || echo 'include_legacy_facts = true'
}

# The actions call `puppetserver`, which here has to be this sandbox's.
sandbox_node() {
  local home=$DIR/server1
  use_host "$PUPPET"
  mkdir -p "$home/bin"
  printf '#!/usr/bin/env bash\nexec %q cli --dir %q "$@"\n' "$ROOT/bin/demo" "$DIR" >"$home/bin/puppetserver"
  chmod +x "$home/bin/puppetserver"
  export FLYLOFT_CACHE=$CACHE
  PATH=$home/bin:$PATH HOME=$home host_ruby "$LIB/node_cli.rb" "$@" --confdir "$home/puppet" --vardir "$home/var" \
    --codedir "$(code_dir 1)" --logdir "$home/var/log" --rundir "$home/run"
}

sandbox_lookup() {
  local home=$DIR/server1
  use_host "$PUPPET"
  mkdir -p "$home/lookup-modules"
  cp -RLT "$ROOT/module" "$home/lookup-modules/flyloft"
  HOME=$home host_ruby "$HOST/usr/bin/puppet" lookup --confdir "$home/puppet" --vardir "$home/var" \
    --codedir "$(code_dir 1)" --logdir "$home/var/log" --rundir "$home/run" --color false \
    --basemodulepath "$(code_dir 1)/modules:$home/lookup-modules" --facts_terminus flyloft "$@"
}

sandbox_cli() {
  local home=$DIR/server1 subcommand=${1:-}
  case $subcommand in
    ca)
      use_host "$PUPPET"
      local config=$home/puppet/puppet.conf settings
      if [[ $home == *[[:space:]\{#]* ]]; then
        # This command cuts a setting off at such a character, so it gets another way to the directory.
        exec 6<"$home"
        settings=$(<"$config") config=$home/run/ca-cli.conf
        generate "$config" <<<"${settings//"$home"//proc/self/fd/6}"
      fi
      # Only an action takes --config, and the general help names none.
      [[ ${2:--} == -* ]] || set -- "$@" --config "$config"
      HOME=$home host_ruby "$LIB/ca_cli.rb" "${@:2}"
      ;;
    flyloft)
      [[ $STOCK == false ]] || die "$DIR was started with --stock, so it has no flyloft command"
      use_java "$PUPPET"
      JAVA_BIN=$JAVA CONFIG=$home/conf.d FLYLOFT_JAR=$home/plugins/flyloft.jar \
        exec "$ROOT/puppetserver-config/cli/apps/flyloft" "${@:2}"
      ;;
    *) die "cli runs 'flyloft' or 'ca', not '$subcommand'" ;;
  esac
}
