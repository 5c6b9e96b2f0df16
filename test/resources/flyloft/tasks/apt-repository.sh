#!/usr/bin/env bash
# For a throwaway root. Makes a repository of made-up packages, and installs version 1 of each but the agent.
set -euo pipefail
mkdir -p /srv/apt/pool && cd /srv/apt

# publish SUITE NAME VERSION [POSTINST]
publish() {
  local tree deb=pool/$2_$3.deb list=dists/$1/main/binary-all
  tree=$(mktemp -d)
  mkdir -p "$tree/DEBIAN" "$list"
  printf 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: none\nDescription: made up\n' "$2" "$3" >"$tree/DEBIAN/control"
  printf '#!/bin/sh\n%s\n' "${4:-}" | install /dev/stdin "$tree/DEBIAN/postinst"
  dpkg-deb -Znone --build "$tree" "$deb"
  printf '%s\nFilename: %s\nSize: %s\nSHA256: %.64s\n\n' \
    "$(dpkg-deb -f "$deb")" "$deb" "$(stat -c %s "$deb")" "$(sha256sum "$deb")" >>"$list/Packages"
}

for name in plain g++ mended overtaken brittle; do publish made "$name" 1; done
for name in plain g++ openvox-agent; do publish made "$name" 2; done
publish made openvox-agent 1
publish made openvox-server 1
publish made openjdk-17-jre-headless 1
publish made-security mended 2 'touch /run/reboot-required'
publish made-security overtaken 2
publish made overtaken 3
publish made brittle 2 'test -e /mended'

for suite in made made-security; do
  list=dists/$suite/main/binary-all/Packages
  printf 'Suite: %s\nDate: %s\nComponents: main\nArchitectures: all %s\nSHA256:\n %.64s %s %s\n' "$suite" "$(date -Ru)" \
    "$(dpkg --print-architecture)" "$(sha256sum "$list")" "$(stat -c %s "$list")" "${list#dists/*/}" >"dists/$suite/Release"
  echo "deb [trusted=yes arch=all] file:/srv/apt $suite main" >>/etc/apt/sources.list
done
apt-get -q update
apt-get -qy install {plain,g++,mended,overtaken,brittle}=1
apt-mark auto mended
