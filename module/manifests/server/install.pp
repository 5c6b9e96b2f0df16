# @summary The jars, and the commands that use them.
#
# @api private
class flyloft::server::install {
  $paths = $flyloft::server::paths
  $present = $flyloft::server::present
  $home = $flyloft::server::home

  File { owner => 'root', group => 'root' }

  if $flyloft::server::package {
    package { $flyloft::server::package:
      ensure => if $present { $flyloft::server::package_version } else { 'absent' },
    }
  } elsif $present {
    # A second copy of a class, in a jar that was left there, would stop the server's start.
    file { $home: ensure => directory, recurse => true, purge => true, mode => '0755' }
    $flyloft::server::jars.each |$jar| {
      file { "${home}/${jar}":
        ensure => file,
        source => "${flyloft::server::source}/${jar}",
        links  => follow,
        mode   => '0644',
        backup => false,
      }
    }
  } else {
    file { $home: ensure => absent, force => true, backup => false }
  }

  file { "${paths['subcommands']}/flyloft":
    ensure  => $flyloft::server::file,
    content => file('flyloft/server/cli/apps/flyloft'),
    mode    => '0755',
  }

  file { "${paths['vendor_ruby']}/puppet/face/node/flyloft.rb":
    ensure  => if $flyloft::server::node_commands { $flyloft::server::file } else { 'absent' },
    content => file('flyloft/server/puppet/face/node/flyloft.rb'),
    mode    => '0644',
  }
}
