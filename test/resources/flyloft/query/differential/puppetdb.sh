#!/usr/bin/env bash
# Usage: puppetdb.sh start|stop DIR
# Debian's PuppetDB and its Postgres, with no Puppet Server. Its address is written to DIR/url.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck source=bin/lib/sandbox.sh
source "$(dirname "$(realpath "$0")")/../../../../../bin/lib/sandbox.sh"

# The times to live are those of Site.java, whose dates are fixed.
puppetdb_conf() {
  local login
  login="subname: \"//127.0.0.1:$(postgres_port)/puppetdb\", password: \"$(<"$DIR/postgres/password")\""
  login+=', node-ttl: 10000d, node-purge-ttl: 15000d, report-ttl: 20000d, gc-interval: "0"'
  cat <<CONF
global: { vardir: "$DIR/puppetdb/var", logging-config: "$DIR/puppetdb/logback.xml" }
puppetdb.disable-update-checking: "true"
database: { $login, username: puppetdb }
read-database: { $login, username: puppetdb_read }
jetty: { host: 127.0.0.1, port: $((PORT + 11)) }
CONF
}

reset_run_options
DIR=$(realpath -m "$2") PUPPETDB=true
if [[ $1 == start ]]; then
  PORT=${FLYLOFT_TEST_PORT:-$(first_free_port_block)}
  mkdir -p "$DIR/pids"
  use_java 7
  use_postgres
  use_host 7
  start_postgres
  start_puppetdb
  echo "http://127.0.0.1:$((PORT + 11))" >"$DIR/url"
else
  stop_processes TERM puppetdb
  stop_postgres
fi
