# @summary Points the Puppet Server of this machine at a Flyloft elsewhere.
#
# @example
#   class { 'flyloft::remote':
#     url     => 'https://flyloft.example.com:8140',
#     token   => Sensitive(lookup('flyloft_token')),
#     ca_file => '/etc/ssl/flyloft-ca.pem',
#   }
#
# @param url Flyloft's server, or several that are tried in turn.
# @param token A token with `nodedata:read` and `hiera:read`.
# @param ca_file The only CAs that vouch for that server. Without it, the system's do.
# @param enc Whether node groups classify this server's nodes.
# @param external_data Whether `$trusted['external']` comes from Flyloft.
# @param hiera Whether Flyloft's levels are Hiera's global layer.
# @param autosign Whether a request with an enrolment token is signed.
# @param levels Flyloft's Hiera levels, the highest first.
# @param more_hierarchy Further entries of the global layer, below those levels.
# @param on_error What stands in for an answer: the last good one, an empty one, or nothing, which fails the run.
# @param timeout Seconds to wait for a server at each step of a call.
# @param confdir The directory of the server's puppet.conf.
# @param cache_dir Holds the last good answers.
# @param user The account that Puppet Server runs as.
# @param group That account's group.
# @param ruby Runs the ENC and the other commands.
# @param service Restarted when puppet.conf changes. `false` leaves that to you.
class flyloft::remote (
  Variant[Flyloft::Origin, Array[Flyloft::Origin, 1]] $url,
  Sensitive[Pattern[/\A[!-~]+\z/]] $token,
  Optional[Flyloft::Path] $ca_file = undef,
  Boolean $enc = true,
  Boolean $external_data = true,
  Boolean $hiera = true,
  Boolean $autosign = true,
  Array[String[1]] $levels = ['nodes/%{trusted.certname}', 'common'],
  Array[Hash[String[1], Data]] $more_hierarchy = [],
  Enum['use_cache', 'continue', 'fail'] $on_error = 'use_cache',
  Integer[1, 300] $timeout = 5,
  Flyloft::Path $confdir = if $facts['aio_agent_version'] { '/etc/puppetlabs/puppet' } else { '/etc/puppet' },
  Flyloft::Path $cache_dir = "${flyloft::paths()['server_data']}/flyloft-remote",
  String[1] $user = 'puppet',
  String[1] $group = $user,
  Flyloft::Path $ruby = flyloft::paths()['ruby'],
  Variant[Pattern[/\A\w[\w@.-]*\z/], Boolean[false]] $service = 'puppetserver',
) {
  $home = "${confdir}/flyloft-remote"
  $config = {
    'urls'      => [$url].flatten,
    'token'     => $token.unwrap,
    'ca_file'   => $ca_file,
    'on_error'  => $on_error,
    'timeout'   => $timeout,
    'cache_dir' => $cache_dir,
  }

  # An entry for each level, since Hiera would refuse a fact with a space in a list of uris.
  $entries = $levels.unique.map |$index, $level| {
    $entry = {
      'name'      => "Flyloft's level ${$index + 1}",
      'data_hash' => 'flyloft::remote_data',
      'options'   => { 'config' => "${home}/config.json", 'level' => $level },
    }
    $entry
  }
  $global_layer = { 'version' => 5, 'hierarchy' => $entries + $more_hierarchy }

  # All of them stay when a switch goes off, as the server uses them until it has restarted.
  file {
    default:
      ensure => file,
      mode   => '0644',
      tag    => 'flyloft_remote';
    $home:
      ensure => directory,
      mode   => '0755';
    $cache_dir:
      ensure => directory,
      owner  => $user,
      group  => $group,
      mode   => '0700';
    "${home}/config.json":
      content => Sensitive(inline_template('<%= require "json"; JSON.pretty_generate(@config) %>')),
      group   => $group,
      mode    => '0640';
    "${home}/hiera.yaml":
      content => inline_template('<%= require "json"; JSON.pretty_generate(@global_layer) %>');
    "${home}/client.rb":
      content => file('flyloft/remote/client.rb');
    "${home}/commands.rb":
      content => file('flyloft/remote/commands.rb');
  }

  ['enc', 'external_data', 'autosign'].each |$command| {
    file { "${home}/${command}":
      ensure  => file,
      content => epp('flyloft/remote_command.epp', { 'ruby' => $ruby, 'command' => $command }),
      mode    => '0755',
      tag     => 'flyloft_remote',
    }
  }

  $wiring = {
    'enc'           => [$enc, { 'node_terminus' => 'exec', 'external_nodes' => "${home}/enc" }],
    'external_data' => [$external_data, { 'trusted_external_command' => "${home}/external_data" }],
    'hiera'         => [$hiera, { 'hiera_config' => "${home}/hiera.yaml" }],
    'autosign'      => [$autosign, { 'autosign' => "${home}/autosign" }],
  }
  $wiring.each |$part, $wanted| {
    flyloft_puppet_conf { $part:
      ensure   => if $wanted[0] { 'present' } else { 'absent' },
      path     => "${confdir}/puppet.conf",
      settings => $wanted[1],
    }
  }
  File<| tag == 'flyloft_remote' |> -> Flyloft_puppet_conf[$wiring.keys]

  # No Service, which Puppet Enterprise and other modules declare themselves.
  if $service {
    exec { 'restart Puppet Server for flyloft::remote':
      command     => "systemctl try-restart ${service}",
      path        => ['/usr/bin', '/bin'],
      refreshonly => true,
      subscribe   => [Flyloft_puppet_conf[$wiring.keys], File["${home}/hiera.yaml"]],
    }
  }
}
