# @summary The programs, the user and the files that deploys need.
#
# @api private
class flyloft::deploy::setup {
  $user = $flyloft::deploy::user
  $keys = $flyloft::deploy::keys
  $key = $flyloft::deploy::key

  $packages = if $flyloft::deploy::manage_packages {
    $ssh = if $facts['os']['family'] == 'Debian' { 'openssh-client' } else { 'openssh-clients' }
    $providers = { 'git' => undef, $ssh => undef, 'r10k' => if $facts['aio_agent_version'] { 'puppet_gem' } }
    $providers.map |$package, $provider| {
      unless defined(Package[$package]) {
        package { $package: ensure => installed, provider => $provider }
      }
      Package[$package]
    }
  } else {
    []
  }

  if $user != 'puppet' {
    user { $user:
      ensure => present,
      system => true,
      home   => $flyloft::deploy::directory,
      shell  => '/usr/sbin/nologin',
    }
  }

  if $flyloft::deploy::environments {
    file { $flyloft::deploy::environments: ensure => directory, owner => 'puppet' }
  }

  file {
    $flyloft::deploy::directory:
      ensure => directory,
      owner  => $user,
      group  => 'puppet',
      mode   => '0750';
    $keys:
      ensure => directory,
      owner  => 'root',
      group  => 'root',
      mode   => '0755';
    "${keys}/known_hosts":
      ensure  => file,
      content => $flyloft::deploy::known_hosts.map |$line| { "${line}\n" }.join,
      owner   => 'root',
      group   => 'root',
      mode    => '0644';
    "${keys}/id_deploy":
      ensure    => file,
      # OpenSSH refuses a key with other line endings, or without the last one.
      content   => if $key =~ Sensitive { Sensitive("${key.unwrap.strip.regsubst('\r', '', 'G')}\n") } else { $key },
      owner     => $user,
      group     => 'root',
      mode      => '0600',
      backup    => false,
      show_diff => false;
  }

  if $key {
    # It would be that of a key which this server made earlier.
    file { "${keys}/id_deploy.pub": ensure => absent }
  } else {
    exec { 'make the deploy key':
      command => ['/usr/bin/ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', "${keys}/id_deploy"],
      creates => "${keys}/id_deploy",
      require => [File[$keys], $packages],
      before  => File["${keys}/id_deploy"],
    }
  }
}
