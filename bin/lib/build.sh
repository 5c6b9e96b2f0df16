# shellcheck shell=bash
# Builds Flyloft when its jar is missing or older than the sources.

# Sets PLUGINS, the directory with the jars. FLYLOFT_PLUGINS names one that is already built.
use_plugins() {
  PLUGINS=${FLYLOFT_PLUGINS:-$ROOT/target/plugins}
  if [[ -z ${FLYLOFT_PLUGINS:-} ]]; then
    mkdir -p "$ROOT/target"
    (
      flock 8
      jar_is_stale || exit 0
      say "Building Flyloft"
      maven -q -Dmaven.test.skip=true -Dflyloft.jar-only package >&2 8>&- || die "the build failed"
      touch -c "$PLUGINS/flyloft.jar"
    ) 8>"$ROOT/target/build.lock"
  fi
  [[ -f $PLUGINS/flyloft.jar ]] || die "$PLUGINS has no flyloft.jar"
}

jar_is_stale() {
  [[ ! -f $PLUGINS/flyloft.jar ]] ||
    [[ -n $(find "$ROOT"/{pom.xml,src,resources,puppetserver-config} -newer "$PLUGINS/flyloft.jar" -print -quit) ]]
}

maven() {
  require mvn:maven javac:default-jdk-headless
  # Debian's Maven would end even plain output with a colour code.
  local options=-Djansi.noreset=true
  # Java ignores HOME, so an account without a home of its own would have no place for ~/.m2.
  [[ -w $(getent passwd $EUID | cut -d: -f6) ]] || options+=" -Duser.home=${HOME:-$CACHE}"
  (cd "$ROOT" && MAVEN_OPTS="$options ${MAVEN_OPTS:-}" mvn -B -ntp "$@")
}
