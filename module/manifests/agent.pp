# @summary Runs the job agent under systemd, with the list of the jobs that this node allows.
#
# @example
#   class { 'flyloft::agent':
#     servers => ['https://puppet.example.com:8140'],
#     jobs    => { 'converge' => { 'kind' => 'puppet', 'user' => 'root' } },
#   }
#
# @param ensure `absent` removes the agent, and keeps its record of the runs that it has had.
# @param servers The agent dials out to any of these.
# @param jobs What may run here, by the names that the server's definitions have.
# @param certname The name of this node's certificate.
# @param ssldir Puppet's directory of certificates.
# @param check_crl Whether servers' certificates are held against Puppet's CRL.
# @param path The jobs' PATH.
# @param manage_service Whether to run the agent, and restart it after a change.
class flyloft::agent (
  Enum['present', 'absent'] $ensure = 'present',
  Array[Pattern[/\Ahttps:\/\/[^\/\s]+:\d+\z/]] $servers = [],
  Hash[String[1], Flyloft::Job] $jobs = {},
  String[1] $certname = $trusted['certname'],
  Flyloft::Path $ssldir = flyloft::paths()['ssldir'],
  Boolean $check_crl = true,
  Optional[String[1]] $path = undef,
  Boolean $manage_service = true,
) {
  $paths = flyloft::paths()
  $present = $ensure == 'present'
  $home = '/usr/local/lib/flyloft-agent'
  $config_file = '/etc/flyloft-agent.yaml'

  if $present and $servers.empty {
    fail('flyloft::agent needs servers, such as https://puppet.example.com:8140')
  }
  $jobs.each |$job_name, $job| {
    if $job['kind'] != 'puppet' and !$job[$job['kind']] {
      fail("The job ${job_name} of flyloft::agent lacks its ${job['kind']}")
    }
  }

  $config = {
    'servers'          => $servers,
    'ca_file'          => "${ssldir}/certs/ca.pem",
    'crl_file'         => if $check_crl { "${ssldir}/crl.pem" },
    'certificate_file' => "${ssldir}/certs/${certname}.pem",
    'key_file'         => "${ssldir}/private_keys/${certname}.pem",
    'state_dir'        => '/var/lib/flyloft-agent',
    'puppet'           => $paths['puppet'],
    'path'             => $path,
    'jobs'             => $jobs,
  }.filter |$_key, $value| { $value != undef }

  $files = file {
    default:
      ensure => if $present { 'file' } else { 'absent' },
      owner  => 'root',
      group  => 'root',
      mode   => '0644';
    $home:
      ensure  => if $present { 'directory' } else { 'absent' },
      source  => if $present { 'puppet:///modules/flyloft/agent' },
      recurse => $present,
      purge   => true,
      force   => true;
    $config_file:
      content => template('flyloft/agent.yaml.erb'),
      mode    => '0600';
    '/etc/systemd/system/flyloft-agent.service':
      content => epp('flyloft/agent.service.epp', { 'command' => "${paths['ruby']} ${home}/agent.rb ${config_file}" });
  }

  if $manage_service {
    service { 'flyloft-agent':
      ensure    => $present,
      enable    => $present,
      subscribe => if $present { $files },
      before    => unless $present { $files },
    }
  }
}
