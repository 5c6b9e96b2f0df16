# shellcheck shell=bash
# OpenSSH's server for the tests of deploys. It is unpacked, and never installed.

unpack_sshd() {
  say "Unpacking OpenSSH's server from Debian bookworm into $CACHE (once)"
  debian_apt bookworm "$1/debs" download openssh-server libnss-wrapper libwrap0 libnsl2 libtirpc3
  debian_unpack "$1/debs" "$1"
}

# run_sshd DIR PORT   Becomes sshd, never as root, with the host key DIR/host. It lets the holder of DIR/client
# in as git, who exists only for it. Root's cache is closed to other users, so DIR gets a copy.
run_sshd() {
  local uid=$EUID gid as_user=()
  gid=$(id -g)
  cache_fill sshd-r1 unpack_sshd
  cp "$CACHE"/sshd-r1/usr/sbin/sshd "$1"
  find "$CACHE/sshd-r1" -name 'lib*.so*' -exec cp -P {} "$1" \;
  if ((EUID == 0)); then
    uid=$(id -u nobody) gid=$(id -g nobody)
    as_user=(setpriv --reuid "$uid" --regid "$gid" --clear-groups)
  fi
  echo "git:*:$uid:$gid::$1:/bin/sh" >"$1/passwd"
  echo "git:x:$gid:" >"$1/group"
  printf '[safe]\ndirectory = *\n' >"$1/.gitconfig"
  chown -hR "$uid:$gid" "$1"
  exec "${as_user[@]}" env LD_LIBRARY_PATH="$1" LD_PRELOAD="$1/libnss_wrapper.so" NSS_WRAPPER_PASSWD="$1/passwd" \
    NSS_WRAPPER_GROUP="$1/group" "$1/sshd" -D -e -f /dev/null -h "$1/host" -o "ListenAddress=127.0.0.1:$2" \
    -o "AuthorizedKeysFile=$1/client.pub" -o StrictModes=no -o PidFile=none -o PasswordAuthentication=no
}
