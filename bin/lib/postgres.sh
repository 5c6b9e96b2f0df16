# shellcheck shell=bash
# The Postgres that PuppetDB or a cluster uses. A single Flyloft server runs its own, on the same port.

needs_postgres() { [[ $PUPPETDB == true ]] || ((SERVERS > 1)); }

postgres_port() { echo $((PORT + 10)); }

# Sets POSTGRES_BIN.
use_postgres() {
  local initdb
  initdb=$(command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1) ||
    die "missing Postgres. Install with: $(install_command postgresql)"
  POSTGRES_BIN=$(dirname "$(realpath "$initdb")")
}

database_url() {
  local name=flyloft password_file=$DIR/server1/data/postgres-password
  if needs_postgres; then password_file=$DIR/postgres/password; fi
  [[ $PUPPETDB == false ]] || name=puppetdb
  echo "postgresql://$name:$(<"$password_file")@127.0.0.1:$(postgres_port)/$name"
}

start_postgres() {
  if ! is_running postgres; then
    need_free_port "$(postgres_port)"
    mkdir -p "$DIR/postgres"
    choose_postgres_user
    [[ -d $DIR/postgres/data ]] || create_cluster
    launch postgres "${AS_POSTGRES[@]}" "$POSTGRES_BIN/postgres" -D "$DIR/postgres/data" \
      -c listen_addresses=127.0.0.1 -c port="$(postgres_port)" -c unix_socket_directories=
  fi
  await postgres "$POSTGRES_BIN/pg_isready" -q -h 127.0.0.1 -p "$(postgres_port)" -U postgres
  if [[ $PUPPETDB == true ]]; then create_database puppetdb "$(puppetdb_schema_sql)"; else create_database flyloft ''; fi
}

# Postgres refuses to run as root. Sets AS_POSTGRES, the prefix for its commands.
choose_postgres_user() {
  AS_POSTGRES=()
  ((EUID == 0)) || return 0
  require setpriv:util-linux
  local user=postgres
  id $user &>/dev/null || user=nobody
  chown "$user:" "$DIR/postgres"
  AS_POSTGRES=(setpriv --reuid "$user" --regid "$(id -g $user)" --clear-groups)
  if ! "${AS_POSTGRES[@]}" test -x "$DIR/postgres" -a -x "$POSTGRES_BIN/postgres"; then
    # A parent such as /root shuts that user out, and is not the sandbox's to open.
    AS_POSTGRES+=(--inh-caps=+dac_read_search --ambient-caps=+dac_read_search)
    "${AS_POSTGRES[@]}" true || die "the user $user cannot reach $DIR. Choose a --dir whose parents it may enter"
  fi
}

create_cluster() {
  local home=$DIR/postgres output
  rm -rf "$home/data.partial"
  (umask 077 && openssl rand -hex 16 >"$home/password")
  chown --reference="$home" "$home/password"
  output=$(cd / && "${AS_POSTGRES[@]}" "$POSTGRES_BIN/initdb" -D "$home/data.partial" --no-sync --encoding UTF8 \
    --locale C.UTF-8 --username postgres --auth scram-sha-256 --pwfile "$home/password" 2>&1) ||
    die "initdb failed: $output"
  mv "$home/data.partial" "$home/data"
}

# create_database NAME SQL   The database and its owner share NAME. SQL runs in it, as the superuser.
create_database() {
  local password
  password=$(<"$DIR/postgres/password")
  [[ ! -e $DIR/postgres/$1.created ]] || return 0
  PGPASSWORD=$password "$POSTGRES_BIN/psql" -qX -v ON_ERROR_STOP=1 -v password="$password" \
    -h 127.0.0.1 -p "$(postgres_port)" -U postgres postgres <<SQL
SET client_min_messages = warning;
DROP DATABASE IF EXISTS $1;
DROP ROLE IF EXISTS $1, $1_read;
CREATE ROLE $1 LOGIN PASSWORD :'password';
CREATE DATABASE $1 OWNER $1;
\connect $1
$2
SQL
  touch "$DIR/postgres/$1.created"
}

# Flyloft's own Postgres is recorded like the others. It outlives a server that was killed.
record_managed_postgres() {
  local file
  for file in "$DIR"/server1/data/*/postmaster.pid; do
    [[ ! -f $file ]] || head -n 1 "$file" >"$DIR/pids/postgres.pid"
  done
}

stop_postgres() {
  needs_postgres || record_managed_postgres
  stop_processes INT postgres
}
