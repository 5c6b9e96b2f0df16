#!/usr/bin/env bash
# jruby.sh 7|8 SCRIPT ARGUMENTS...   Runs a script on that Puppet Server's own JRuby, from the repository's root.
set -euo pipefail
for part in common cache debian java host; do
  # shellcheck source=/dev/null
  source "bin/lib/$part.sh"
done
use_host "$1"
use_java "$1"
LC_ALL=C.UTF-8 exec "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
  -Djruby.home="$HOST/usr/share/jruby" -Djruby.lib="$HOST/usr/share/jruby/lib" \
  -Djffi.boot.library.path="$HOST/usr/share/jruby/lib/jni" -cp "$HOST/usr/share/puppetserver/puppetserver.jar" \
  org.jruby.Main -X-C -I "$HOST/usr/lib/ruby/vendor_ruby" "${@:2}"
