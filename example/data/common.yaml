---
lookup_options:
  profile::base::firewall::tcp_ports:
    merge: hash
  profile::base::sysctl:
    merge: hash
  profile::base::packages:
    merge: unique

profile::base::packages: [ca-certificates, curl, htop, jq, less, lsof, rsync, sudo, tmux, vim]
profile::base::sysctl:
  kernel.kptr_restrict: 2
  net.ipv4.conf.all.rp_filter: 1
  net.ipv4.tcp_syncookies: 1
  vm.swappiness: 10
profile::base::firewall::tcp_ports:
  ssh: 22
profile::base::files::contact: ops@example.com
profile::demo::contact: "%{alias('profile::base::files::contact')}"
profile::base::accounts::admins:
  deploy: { uid: 2001, comment: Deployments }
  oncall: { uid: 2002, comment: On call }
  dba: { uid: 2003, comment: Databases }
  audit: { uid: 2004, comment: Audits }

apt::sources:
  site:
    location: https://apt.example.com/debian
    release: "%{facts.os.distro.codename}"
    repos: main

ntp::servers: [ntp1.example.com, ntp2.example.com, ntp3.example.com]

ssh::storeconfigs_enabled: false
ssh::server_options:
  PasswordAuthentication: 'no'
  PermitRootLogin: 'no'
  X11Forwarding: 'no'
