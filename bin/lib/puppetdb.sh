# shellcheck shell=bash
# PDB_URL, and the stock stack's PuppetDB, which shares the server's certificate as on a single host.

# Flyloft's first server listens here too, so that PDB_URL means the same in both stacks.
puppetdb_port() { echo $((PORT + 11)); }

plain_puppetdb_port() { echo $((PORT + 12)); }

puppetdb_url() { echo "${OTHER_PUPPETDB:-https://localhost:$(puppetdb_port)}"; }

uses_terminus() { [[ $PUPPETDB == true || -n $OTHER_PUPPETDB ]]; }

# What Debian's package does to a new database.
puppetdb_schema_sql() {
  cat <<'SQL'
CREATE EXTENSION pg_trgm;
CREATE ROLE puppetdb_read LOGIN PASSWORD :'password';
ALTER DEFAULT PRIVILEGES FOR USER puppetdb IN SCHEMA public GRANT SELECT ON TABLES TO puppetdb_read;
GRANT puppetdb_read TO puppetdb;
SQL
}

connect_to_puppetdb() {
  printf '[main]\nserver_urls = %s\n' "$(puppetdb_url)" | generate "$1/puppet/puppetdb.conf"
  printf 'server:\n  facts:\n    terminus: puppetdb\n    cache: json\n' | generate "$1/puppet/routes.yaml"
}

start_puppetdb() {
  local home=$DIR/puppetdb
  if ! is_running puppetdb; then
    need_free_port "$(puppetdb_port)"
    say "Starting PuppetDB on port $(puppetdb_port)"
    mkdir -p "$home"/{var,tmp}
    puppetdb_conf | generate "$home/conf.d/puppetdb.conf"
    generate "$home/conf.d/auth.conf" <"$HOST/etc/puppetdb/conf.d/auth.conf"
    generate "$home/logback.xml" <"$LIB/logback.xml"
    echo -n 0 >"$home/restart"
    choose_jvm_flags
    # PuppetDB needs far less heap than Puppet Server, and must not be charged for more.
    launch puppetdb HOME="$home" LC_ALL=C.UTF-8 "$JAVA" "${JVM_FLAGS[@]}" -Xms192m -Xmx512m -Djava.io.tmpdir="$home/tmp" \
      -cp "$HOST/usr/share/puppetdb/puppetdb.jar" clojure.main -m puppetlabs.puppetdb.core services \
      --config "$home/conf.d" --bootstrap-config "$HOST/etc/puppetdb/bootstrap.cfg" --restart-file "$home/restart"
  fi
  await puppetdb has_started "$home/restart" 1
}

puppetdb_conf() {
  local ssl=$DIR/server1/ssl login
  login="subname: \"//127.0.0.1:$(postgres_port)/puppetdb\", password: \"$(<"$DIR/postgres/password")\""
  cat <<CONF
global: { vardir: "$DIR/puppetdb/var", logging-config: "$DIR/puppetdb/logback.xml" }
puppetdb.disable-update-checking: "true"
database: { $login, username: puppetdb }
read-database: { $login, username: puppetdb_read }
jetty: {
  ssl-host: 127.0.0.1
  ssl-port: $(puppetdb_port)
  ssl-cert: "$ssl/certs/server1.sandbox.test.pem"
  ssl-key: "$ssl/private_keys/server1.sandbox.test.pem"
  ssl-ca-cert: "$ssl/certs/ca.pem"
}
CONF
}

load_fleet() {
  say "Posting $FLEET generated nodes to $(puppetdb_url)"
  (
    cd "$ROOT" || exit
    maven -q test-compile dependency:build-classpath -Dmdep.outputFile=target/test.classpath &&
      "$JAVA" -XX:+UseSerialGC -cp "target/test-classes:target/classes:$(<target/test.classpath)" \
        flyloft.bench.LoadFleet "$DIR" "$FLEET"
  ) >&2 || die "the fleet was not loaded. The sandbox is running: bin/demo stop --dir $DIR"
}
