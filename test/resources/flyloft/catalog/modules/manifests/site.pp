# The main class of each module in modules.txt: the one with the module's name, or else its server class.
# Parameters are given only where the class fails without them.
case $facts['main_class'] {
  'apache': { include apache }
  'apt': { include apt }
  'archive': { include archive }
  'archvsync': { include archvsync }
  'chrony': { include chrony }
  'collectd': { include collectd }
  'corosync': { class { 'corosync': cluster_name => 'one', quorum_members => ['a', 'b'] } }
  'dns': { include dns }
  'etcd': { include etcd }
  'filebeat': { include filebeat }
  'firewall': { include firewall }
  'galera': { class { 'galera': status_password => 'a', root_password => 'b' } }
  'gitolite': { class { 'gitolite': user => 'git', userhome => '/srv/git' } }
  'haproxy': { include haproxy }
  'ipaclient': { class { 'ipaclient': password => 'join' } }
  'keystone': { include keystone }
  'kmod': { include kmod }
  'mcollective': { include mcollective }
  'memcached': { include memcached }
  'mongodb': { include mongodb }
  'monit': { include monit }
  'mysql::server': { include mysql::server }
  'nova': { include nova }
  'ntp': { include ntp }
  'openssl': { include openssl }
  'postfix': { include postfix }
  'postgresql::server': { class { 'postgresql::globals': version => '15' } include postgresql::server }
  'powerdns': { include powerdns }
  'quagga': { include quagga }
  'rabbitmq': { include rabbitmq }
  'redis': { include redis }
  'rsync': { include rsync }
  'rsyslog': { include rsyslog }
  'ssh': { include ssh }
  'sssd': { include sssd }
  'staging': { include staging }
  'stdlib': { include stdlib }
  'systemd': { include systemd }
  'tdc': { include tdc }
  'tftp': { include tftp }
  'wait_for': { include wait_for }
  'xinetd': { include xinetd }
  'zookeeper': { include zookeeper }
  default: {}
}
