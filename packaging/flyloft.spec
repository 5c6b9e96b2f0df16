# bin/package lays the files out, and defines flyloft_version and flyloft_tree.

# The jars stay as they were built, and one of them is signed.
%global __os_install_post %{nil}
%global _build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm
%global _binary_payload w6.gzdio

# For the same bytes from any machine.
%global _buildhost flyloft
%global use_source_date_epoch_as_buildtime 1
%global clamp_mtime_to_source_date_epoch 1

Name: flyloft
Version: %{flyloft_version}
Release: 1
Summary: Catalog cache, CA and inventory inside Puppet Server
License: Apache-2.0
AutoReqProv: no
Requires: (puppetserver or openvox-server)

%description
Installing it changes no configuration and restarts nothing.

%install
cp -r "%{flyloft_tree}/." "%{buildroot}"

%posttrans
/usr/lib/flyloft/link-subcommand add

%preun
if [ "$1" = 0 ]; then /usr/lib/flyloft/link-subcommand remove; fi

%files
/usr/lib/flyloft
/usr/share/flyloft
%doc /usr/share/doc/flyloft
