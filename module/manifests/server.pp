# @summary Installs Flyloft in the Puppet Server of this machine, or takes it out again.
#
# @example One server, with a Postgres that Flyloft runs by itself
#   class { 'flyloft::server': source => '/srv/flyloft/plugins' }
#
# @param ensure `absent` puts the stock configuration back, and keeps the data.
# @param source A directory with both jars, as a path or a `puppet:` or `https:` address. Give this or `package`.
# @param package A package that puts the jars in /usr/share/flyloft.
# @param package_version That package's version.
# @param ca Whether Flyloft's CA takes the place of the stock one.
# @param cadir The stock CA's directory. That CA is put back only once it has been exported there.
# @param config Further settings, such as `{ 'catalog-cache.ttl' => '12h' }`.
# @param data_dir Holds the encryption key, the spool and Flyloft's own Postgres.
# @param database_url `postgresql://USER@HOST:PORT/DATABASE`. Without it, Flyloft runs its own Postgres.
# @param database_password That user's password.
# @param manage_database Whether to create that user and database, in the Postgres on this machine.
# @param postgres_package Has the programs for Flyloft's own Postgres. `false` installs none.
# @param encryption_key The first server's `encryption.key`, for a further server. It never replaces one.
# @param manage_auth_conf Whether to add Flyloft's rules to auth.conf. Turn it off if another module writes that file.
# @param node_commands Whether to add `puppet node deactivate` and `status`, which PuppetDB's termini also have.
# @param manage_service Whether to run Puppet Server, and restart it after a change.
# @param purge With `absent`, also deletes the data directory, and a database of `manage_database`.
class flyloft::server (
  Enum['present', 'absent'] $ensure = 'present',
  Optional[String[1]] $source = undef,
  Optional[String[1]] $package = undef,
  String[1] $package_version = 'installed',
  Boolean $ca = false,
  Flyloft::Path $cadir = "${flyloft::paths()['server_conf']}/ca",
  Flyloft::Settings $config = {},
  Flyloft::Path $data_dir = "${flyloft::paths()['server_data']}/flyloft",
  Optional[Pattern[/\Apostgres(ql)?:\/\/[^:@\/]+@[^@]+\z/]] $database_url = undef,
  Optional[Sensitive[String[1]]] $database_password = undef,
  Boolean $manage_database = false,
  Variant[String[1], Boolean[false]] $postgres_package = $facts['os']['family'] ? {
    'Debian' => 'postgresql',
    default  => 'postgresql-server',
  },
  Optional[Variant[Sensitive[String[1]], Deferred]] $encryption_key = undef,
  Boolean $manage_auth_conf = true,
  Boolean $node_commands = false,
  Boolean $manage_service = true,
  Boolean $purge = false,
) {
  $paths = flyloft::paths()
  $home = '/usr/share/flyloft'
  $jars = ['flyloft.jar', 'corretto-crypto-provider.jar']
  $present = $ensure == 'present'
  $file = if $present { 'file' } else { 'absent' }

  if $present and ($source == undef) == ($package == undef) {
    fail('flyloft::server needs either source or package')
  }
  if $present and $purge {
    fail('flyloft::server takes purge only with ensure => absent')
  }

  contain flyloft::server::install
  contain flyloft::server::data
  contain flyloft::server::wiring

  # A server is never wired to what is not there, whichever step fails.
  if $present {
    Class['flyloft::server::install'] -> Class['flyloft::server::data'] -> Class['flyloft::server::wiring']
  } else {
    Class['flyloft::server::wiring'] -> Class['flyloft::server::install'] -> Class['flyloft::server::data']
  }

  if $manage_service {
    service { 'puppetserver':
      ensure    => running,
      enable    => true,
      subscribe => Class['flyloft::server::install', 'flyloft::server::wiring'],
      before    => unless $present { Class['flyloft::server::data'] },
    }
  }
}
