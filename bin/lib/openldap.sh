# shellcheck shell=bash
# OpenLDAP's server for the tests of signing in. It is unpacked, and never installed.

# Prints where it is, unpacking it first if need be.
openldap_home() {
  cache_fill openldap-r1 unpack_openldap >&2
  echo "$CACHE/openldap-r1"
}

unpack_openldap() {
  say "Unpacking OpenLDAP from Debian bookworm into $CACHE (once)"
  debian_apt bookworm "$1/debs" download slapd libldap-2.5-0 libltdl7 libodbc2 libsasl2-2 libwrap0 libnsl2 libtirpc3
  debian_unpack "$1/debs" "$1"
}

# run_openldap DIR URLS   Becomes slapd, with DIR/slapd.conf. Root's cache is closed to other users,
# so DIR gets a copy of what slapd reads after it has given up root.
run_openldap() {
  local home user=() libraries
  home=$(openldap_home)
  cp "$home"/usr/lib/ldap/{back_mdb,memberof}.so "$home"/etc/ldap/schema/{core,cosine,inetorgperson,nis}.schema "$1"
  if ((EUID == 0)); then
    chown -R nobody: "$1"
    user=(-u nobody)
  fi
  libraries=$(printf '%s:' "$home"/{,usr/}lib/*-linux-gnu)
  cd "$1" || exit
  LD_LIBRARY_PATH=${libraries%:} exec "$home/usr/sbin/slapd" -d none -f "$1/slapd.conf" -h "$2" "${user[@]}"
}
