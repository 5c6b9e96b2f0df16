# @summary Lets Flyloft deploy code on this server: git, r10k, their user, the deploy key and the Git hosts' keys.
#
# @example
#   class { 'flyloft::deploy':
#     remote      => 'git@git.example.com:puppet/control.git',
#     known_hosts => ['git.example.com ssh-ed25519 AAAAC3Nza...'],
#   }
#
# @param ensure `absent` switches deploys off and removes the key. The code that was deployed stays.
# @param remote The control repository.
# @param known_hosts The only SSH host keys that are trusted, as lines of a known_hosts file.
# @param key A private key without a passphrase. Without it, each server makes its own.
# @param config Further settings, named without `deploy.`, such as `{ 'timeout' => '30m' }`.
# @param user Runs git and r10k. One other than Puppet Server's is made, and serves only a server that runs as root.
# @param directory That user's, for r10k's cache and the releases.
# @param environments The first directory of `environmentpath`, which `puppet` is given. `false` leaves it alone.
# @param manage_packages Whether to install git, OpenSSH's client and r10k.
# @param r10k The program.
class flyloft::deploy (
  Enum['present', 'absent'] $ensure = 'present',
  Optional[Variant[String[1], Sensitive[String[1]]]] $remote = undef,
  Array[Pattern[/\A(@cert-authority +)?\S+ +(ssh|ecdsa|sk)-\S+ +[A-Za-z0-9+\/]+=*( .*)?\z/]] $known_hosts = [],
  Optional[Variant[Sensitive[String[1]], Deferred]] $key = undef,
  Flyloft::Settings $config = {},
  Pattern[/\A(?!root\z)[a-z_][a-z0-9_-]*\z/] $user = 'puppet',
  Flyloft::Path $directory = '/var/lib/flyloft-deploy',
  Variant[Flyloft::Path, Boolean[false]] $environments = flyloft::paths()['environments'],
  Boolean $manage_packages = true,
  Flyloft::Path $r10k = flyloft::paths()['r10k'],
) {
  $keys = '/etc/flyloft-deploy'

  $own = {
    'enabled'              => true,
    'remote'               => $remote,
    'dir'                  => $directory,
    'user'                 => $user,
    'r10k'                 => $r10k,
    'ssh.key-file'         => "${keys}/id_deploy",
    'ssh.known-hosts-file' => "${keys}/known_hosts",
  }.filter |$_name, $value| { $value != undef }
  $own.keys.filter |$setting| { $setting in $config }.each |$setting| {
    fail("flyloft::deploy sets ${setting} itself, which config must not repeat")
  }

  flyloft::server::settings { 'flyloft-deploy':
    ensure => $ensure,
    config => Hash(($own + $config).map |$setting, $value| { ["deploy.${setting}", $value] }),
  }
  Flyloft::Server::Settings['flyloft-deploy'] ~> Service <| title == 'puppetserver' |>

  if $ensure == 'present' {
    unless $remote {
      fail('flyloft::deploy needs the control repository as remote')
    }
    if $known_hosts.empty and $remote.unwrap =~ /\A((git\+)?ssh:|[^\/]+:(?!\/\/))/ {
      fail('flyloft::deploy needs known_hosts for a remote over SSH, as no other host is trusted')
    }
    contain flyloft::deploy::setup
    Class['flyloft::deploy::setup'] -> Flyloft::Server::Settings['flyloft-deploy']
    # Its jar checks the settings.
    Flyloft::Server::Settings <| title == 'flyloft' and ensure == 'present' |>
    -> Flyloft::Server::Settings['flyloft-deploy']
  } else {
    file { $keys: ensure => absent, force => true, backup => false }
  }
}
