#!/usr/bin/env bash
# For a throwaway root. Makes a repository of made-up packages for DNF and Zypper, and installs the first of two.
set -euo pipefail
mkdir -p /srv/rpm /etc/rpm /etc/yum.repos.d /etc/zypp/repos.d /etc/dnf/plugins && cd /srv/rpm
# Debian keeps the database in the user's home.
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
rpm --initdb
# Elsewhere this plugin is a package of its own, which few install.
rm -f /usr/lib/python3/dist-packages/dnf-plugins/local.py

for package in {plain,mended,openvox-agent}:{1,2}; do
  printf 'Name: %s\nVersion: %s\nRelease: 1\nSummary: made up\nLicense: none\nBuildArch: noarch\n%%description\n%%files\n' \
    "${package%:*}" "${package#*:}" >/tmp/spec
  rpmbuild --quiet -bb --define '_rpmdir /srv/rpm' /tmp/spec
done
cat >/tmp/updateinfo.xml <<'XML'
<updates><update from="none" status="stable" type="security" version="1">
  <id>MADE-1</id><title>made up</title><issued date="2020-01-01 00:00:00"/><description>made up</description>
  <pkglist><collection><package name="mended" epoch="0" version="2" release="1" arch="noarch">
    <filename>mended-2-1.noarch.rpm</filename>
  </package></collection></pkglist>
</update></updates>
XML
createrepo_c .
modifyrepo_c /tmp/updateinfo.xml repodata
printf '[made]\nname=made\nbaseurl=file:///srv/rpm\ngpgcheck=0\n' | tee /etc/{yum.repos.d,zypp/repos.d}/made.repo
rpm --install noarch/{plain,mended}-1-1.noarch.rpm
