# shellcheck shell=bash disable=SC2034
# Chooses the Java that runs a host.

# use_java 7|8   Sets JAVA.
use_java() {
  if [[ $1 == 7 ]]; then
    # Puppet Server 7's JRuby is older than Java 22, so a later one is the last resort.
    JAVA=$(find_java 17 21 || find_java 17 999) ||
      die "missing Java 17 or later. Install with: $(install_command default-jdk-headless)"
  else
    JAVA=$(find_java 21 999) ||
      die "Puppet Server 8 needs Java 21 or later. Install with: $(install_command openjdk-21-jre-headless)" \
        "(Debian 13), or: micromamba create -p DIR -c conda-forge openjdk=21 (then set JAVA_HOME=DIR/lib/jvm)"
  fi
}

# find_java OLDEST NEWEST
find_java() {
  local java version
  for java in "${JAVA_HOME:-/nonexistent}/bin/java" "$(command -v java)" /usr/lib/jvm/*/bin/java; do
    [[ -x $java ]] || continue
    java=$(realpath "$java")
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "${java%/bin/java}/release" 2>/dev/null) || true
    [[ -n $version ]] || version=$("$java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
    if ((${version:-0} >= $1 && ${version:-0} <= $2)); then
      echo "$java"
      return
    fi
  done
  return 1
}

# Short-lived JVMs spend most of their time loading code, which these flags favour.
QUICK_JVM_FLAGS=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms512m -Xmx1g -XX:ReservedCodeCacheSize=256m
  -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote)
# Room enough that neither heap nor code cache is short. Compiler threads stay, so their time can be read.
PRODUCTION_JVM_FLAGS=(-Xms2g -Xmx2g -XX:ReservedCodeCacheSize=512m -XX:-UseDynamicNumberOfCompilerThreads)

# Sets JVM_FLAGS. FLYLOFT_JAVA_ARGS comes last, and so wins.
choose_jvm_flags() {
  local extra
  read -ra extra <<<"${FLYLOFT_JAVA_ARGS:-}"
  if [[ $PRODUCTION == true ]]; then JVM_FLAGS=("${PRODUCTION_JVM_FLAGS[@]}"); else JVM_FLAGS=("${QUICK_JVM_FLAGS[@]}"); fi
  JVM_FLAGS+=("${extra[@]}")
}
