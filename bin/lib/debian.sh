# shellcheck shell=bash
# Downloads Debian's packages without root, through a private apt state in the cache.

debian_mirror() {
  local mirror=${DEBIAN_MIRROR:-}
  # shellcheck disable=SC2016
  [[ -n $mirror ]] ||
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/\?$') ||
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | grep -m1 .) ||
    die "apt is not set up with a Debian archive. Set DEBIAN_MIRROR to the address of one"
  echo "$mirror"
}

# debian_apt SUITE DIR APT_ARGUMENTS...   Leaves the .deb files that apt-get fetches in DIR.
debian_apt() {
  local suite=$1 debs=$2 state=$CACHE/apt/$1
  shift 2
  require apt-get:apt dpkg-deb:dpkg
  mkdir -p "$state"/{lists/partial,empty} "$debs/partial"
  (
    flock 7
    cd "$debs" || exit
    debian_configure "$suite" "$state"
    local apt=(apt-get -qq -c "$state/apt.conf" -o "Dir::Cache::archives=$debs")
    # Old lists are used first. They fail once the archive has dropped a version that they name.
    [[ -e $state/updated ]] && "${apt[@]}" "$@" 2>/dev/null && exit
    "${apt[@]}" update --error-on=any >&2 || die "cannot read Debian $suite from $(debian_mirror)"
    touch "$state/updated"
    "${apt[@]}" "$@" || die "cannot download from Debian $suite: apt-get $*"
  ) 7>"$state/lock"
}

# The only "installed" package stands in for Java and for what a system service would need.
debian_configure() {
  local suite=$1 state=$2 mirror provided
  local keyring=${DEBIAN_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}
  [[ -r $keyring ]] || die "missing $keyring. Install with: $(install_command debian-archive-keyring)"
  mirror=$(debian_mirror)
  echo "deb [signed-by=$keyring] $mirror $suite main" >"$state/sources.list"
  provided=$(printf '%s (= 99:0), ' default-jre-headless adduser debconf init-system-helpers \
    ca-certificates dpkg perl dbconfig-pgsql)
  printf 'Package: outside\nStatus: install ok installed\nVersion: 1\nArchitecture: all\nProvides: %s\n' \
    "${provided%, }" >"$state/status"
  cat >"$state/apt.conf" <<CONF
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir { State "$state"; State::status "$state/status"; Cache "$state"; };
Dir::Etc { sourcelist "$state/sources.list"; sourceparts "$state/empty"; preferencesparts "$state/empty"; };
Acquire { Languages "none"; Retries "3"; };
APT { Default-Release ""; Sandbox::User "$(id -un)"; };
Debug::NoLocking "true";
CONF
}

# debian_unpack DEBS DIR   Unpacks every package in DEBS, lists them in DIR/VERSIONS, and removes DEBS.
debian_unpack() {
  local deb
  mkdir -p "$2"
  for deb in "$1"/*.deb; do
    dpkg-deb -x "$deb" "$2"
    # shellcheck disable=SC2016
    dpkg-deb -W --showformat '${Package} ${Version}\n' "$deb" >>"$2/VERSIONS"
  done
  rm -rf "$1" "$2"/usr/share/{doc,man,locale}
}
