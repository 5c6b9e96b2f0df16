# shellcheck shell=bash
# The stock stack's PuppetDB. It shares the server's certificate, as it does on a single host.

puppetdb_url() { echo "https://localhost:$((PORT + 11))"; }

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
    need_free_port $((PORT + 11))
    say "Starting PuppetDB on port $((PORT + 11))"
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
  ssl-port: $((PORT + 11))
  ssl-cert: "$ssl/certs/server1.sandbox.test.pem"
  ssl-key: "$ssl/private_keys/server1.sandbox.test.pem"
  ssl-ca-cert: "$ssl/certs/ca.pem"
}
CONF
}
