# @summary The data directory and the database.
#
# @api private
class flyloft::server::data {
  $directory = $flyloft::server::data_dir
  $url = $flyloft::server::database_url
  $present = $flyloft::server::present

  if $present {
    file { $directory: ensure => directory, owner => 'puppet', group => 'puppet', mode => '0700' }

    # The server rotates its key in this file, and the old one may then open nothing.
    if $flyloft::server::encryption_key {
      file { "${directory}/encryption.key":
        ensure    => file,
        content   => $flyloft::server::encryption_key,
        replace   => false,
        owner     => 'puppet',
        group     => 'puppet',
        mode      => '0600',
        show_diff => false,
      }
    }

    $postgres = $flyloft::server::postgres_package
    if $postgres and !$url and !defined(Package[$postgres]) {
      package { $postgres: ensure => installed }
    }
  } elsif $flyloft::server::purge {
    unless $directory =~ /flyloft[^\/]*\z/ {
      fail("flyloft::server does not purge ${directory}, as its name does not say that it is Flyloft's alone")
    }
    exec { 'Postgres still runs in the data directory. Restart Puppet Server before the purge':
      command => ['/bin/false'],
      onlyif  => [['/usr/bin/test', '-e', "${directory}/postgres/postmaster.pid"]],
    }
    -> file { $directory: ensure => absent, force => true, backup => false }
  }

  if $flyloft::server::manage_database and ($present or $flyloft::server::purge) {
    unless $url =~ String and $url =~ /:\/\/(\w+)@(?:localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?\/(\w+)(?:\?|\z)/ {
      fail('With manage_database, database_url must have the form postgresql://USER@localhost:PORT/DATABASE')
    } else {
      flyloft_database { $3:
        ensure   => $flyloft::server::ensure,
        owner    => $1,
        port     => $2,
        password => $flyloft::server::database_password,
      }
    }
  }
}
