# shellcheck shell=bash
# A host is Debian's Puppet Server, PuppetDB, agent and Ruby, unpacked in the cache and made to run there.

# use_host 7|8   Sets HOST, unpacking it first if need be. Raise the r number when the layout changes.
use_host() {
  cache_fill "puppet$1-r2" unpack_host "$1"
  # shellcheck disable=SC2034
  HOST=$CACHE/puppet$1-r2
}

unpack_host() {
  local host=$2 suite=bookworm
  [[ $1 == 7 ]] || suite=trixie
  require java:default-jdk-headless jar:default-jdk-headless
  say "Unpacking Puppet $1 from Debian $suite into $CACHE (once)"
  debian_apt $suite "$host/debs" install --download-only --no-install-recommends puppetserver puppet-agent puppetdb
  debian_unpack "$host/debs" "$host"
  # Kept apart, so that only a server that uses PuppetDB can load them.
  debian_apt $suite "$host/debs" download puppet-terminus-puppetdb
  debian_unpack "$host/debs" "$host/termini"
  relocate_links "$host"
  relocate_jruby "$host"
  java "$LIB/RelativeClassPath.java" "$host"
  confine_facter "$host"
}

# Absolute links would lead to the machine's own packages.
relocate_links() {
  local host=$1 link
  while IFS= read -r -d '' link; do
    ln -sfn "$(realpath -ms --relative-to="${link%/*}" "$host$(readlink "$link")")" "$link"
  done < <(find "$host" -type l -lname '/*' -print0)
  # update-alternatives would make this one.
  ln -s "$(find "$host/usr/share/java" -type f -name 'clojure-1.*.jar' -printf %f)" "$host/usr/share/java/clojure.jar"
}

relocate_jruby() {
  local host=$1 jruby=$1/usr/share/jruby/lib/jruby.jar source=puppetlabs/services/jruby/jruby_puppet_core.clj server
  # A relative Class-Path is right at one depth only, so this link becomes a file.
  cp --remove-destination "$(realpath "$jruby")" "$jruby"
  # Debian's build puts the machine's JRuby library first on the load path, whatever its version.
  server=$(realpath "$host/usr/share/puppetserver/puppetserver.jar")
  (
    cd "$host" || exit
    jar xf "$server" $source
    sed -i 's|"/usr/share/jruby/lib/ruby/stdlib"|(str (System/getProperty "jruby.lib") "/ruby/stdlib")|' $source
    jar uf "$server" $source
    rm -r puppetlabs
  )
  # JRuby 9.4's library loads some jars by absolute path.
  find "$host/usr/share/jruby/lib/ruby/stdlib" -maxdepth 2 -type f -name '*.rb' -exec sed -Ei \
    "s|load ['\"]/usr/share/java/(.*)['\"]|load File.expand_path('../../java/\\1', ENV_JAVA['jruby.lib'])|" {} +
}

confine_facter() {
  local helper
  # Facter reaches cloud metadata addresses through this one module, and under JRuby no blocklist stops it.
  helper=$(find "$1" -type f -path '*/facter/util/resolvers/http.rb')
  [[ -f $helper ]] || die "expected exactly one Facter HTTP helper in $1"
  cp "$LIB/facter_offline.rb" "$helper"
  # It also looks for a container in the first process's environment, and logs an error for each refusal.
  find "$1" -type f \( -path '*/facter/resolvers/containers.rb' -o -path '*/facter/util/linux/proc.rb' \) \
    -exec sed -Ei 's,/proc/(1|#\{pid\})/environ,/dev/null,' {} +
}

# Sets HOST_CLASS_PATH. Debian's build compiles its Clojure at each start, which takes half of the time.
use_host_class_path() {
  HOST_CLASS_PATH=$HOST/usr/share/puppetserver/puppetserver.jar
  [[ $PRODUCTION == false ]] || return 0
  cache_fill "${HOST##*/}-compiled" compile_host
  HOST_CLASS_PATH=$HOST-compiled/classes.jar:$HOST_CLASS_PATH
}

compile_host() {
  local namespaces
  mapfile -t namespaces < <(grep -ohP '^puppetlabs(?!.*analytics)[^/]+' "$HOST"/etc/puppet/puppetserver/services.d/*.cfg)
  say "Compiling Puppet Server's Clojure into $CACHE (once)"
  mkdir "$1/classes"
  "$JAVA" "${QUICK_JVM_FLAGS[@]}" -cp "$HOST_CLASS_PATH:$1/classes" -Dclojure.compile.path="$1/classes" \
    clojure.lang.Compile puppetlabs.trapperkeeper.core "${namespaces[@]}" &>"$1/log" || die "that failed: $(tail "$1/log")"
  # This namespace re-exports defservice in a way that is a macro only when loaded from source.
  rm "$1"/classes/puppetlabs/trapperkeeper/core{__init,\$*}.class
  jar --create --no-compress --file "$1/classes.jar" -C "$1/classes" .
  rm -r "$1/classes"
}

# host_ruby PROGRAM ARGUMENTS...   Replaces this process with PROGRAM, on the host's own Ruby, C library and gems.
host_ruby() {
  local libraries loader
  libraries=$(printf '%s:' "$HOST"/usr/lib/*-linux-gnu "$HOST"/lib/*-linux-gnu)
  loader=$(compgen -G "$HOST/usr/lib/*-linux-gnu/ld-linux-*.so.*" || compgen -G "$HOST/lib/*-linux-gnu/ld-linux-*.so.*")
  export GEM_HOME=$HOST/usr/share/rubygems-integration/all LC_ALL=C.UTF-8
  GEM_PATH=$(printf '%s:' "$HOST"/usr/share/rubygems-integration/* "$HOST"/usr/lib/ruby/gems/*)$GEM_HOME
  # Ruby loads its encodings before any script runs, so RUBYLIB has to name them.
  RUBYLIB=$(compgen -G "$HOST/usr/lib/*-linux-gnu/ruby/[0-9]*" | sed -n 1p)
  export GEM_PATH RUBYLIB
  unset RUBYOPT http_proxy https_proxy HTTP_PROXY HTTPS_PROXY
  exec "$loader" --library-path "${libraries%:}" "$HOST/usr/bin/ruby" --disable-gems "$LIB/relocated_ruby.rb" "$HOST" "$@"
}
