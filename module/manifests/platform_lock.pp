# @summary Holds Puppet's packages at a contract's exact versions, and Java and Postgres to a major version.
#
# @param release_set_id
#   The contract's name.
# @param roles
#   What this node is, each with its packages and runtime. No version is ever guessed.
# @param puppet_track
#   The major version of Puppet whose repository the versions come from. It is only recorded.
# @param target_id
#   This node's name in the manifests.
# @param evidence_sha256
#   The checksum of whatever approved the contract. It is only recorded.
# @param locked
#   With false, the locks are released and no version is enforced.
# @param write_manifest
#   Whether desired.json and observed.json are kept.
# @param directory
#   Where they are kept.
class flyloft::platform_lock (
  String[1]                              $release_set_id,
  Array[Flyloft::Platform_lock::Role, 1] $roles,
  Optional[Integer[1]]                   $puppet_track    = undef,
  String[1]                              $target_id       = $trusted['certname'],
  Optional[Pattern[/\A[0-9a-f]{64}\z/]]  $evidence_sha256 = undef,
  Boolean                                $locked          = true,
  Boolean                                $write_manifest  = true,
  String[1]                              $directory       = $facts['os']['family'] ? {
    'windows' => 'C:/ProgramData/PuppetLabs/flyloft-platform-lock',
    default   => '/var/lib/flyloft-platform-lock',
  },
) {
  $family = $facts['os']['family'].downcase
  unless $family in ['debian', 'redhat', 'suse', 'windows'] {
    fail("flyloft::platform_lock does not support the family ${facts['os']['family']}")
  }
  $packages = flyloft::platform_lock::packages($roles)
  $runtimes = flyloft::platform_lock::runtimes($roles, $family)

  if $family == 'windows' {
    unless $roles.map |$entry| { $entry['role'] } == ['agent'] {
      fail('flyloft::platform_lock: Windows has only the role agent')
    }
    unless $packages[0]['source'] and $packages[0]['source_sha256'] {
      fail("flyloft::platform_lock: an MSI needs its 'source', over HTTPS, and its 'source_sha256'")
    }
  }

  $contract = {
    'release_set_id'  => $release_set_id,
    'puppet_track'    => $puppet_track,
    'target_id'       => $target_id,
    'evidence_sha256' => $evidence_sha256,
    'family'          => $family,
    'locked'          => $locked,
    'roles'           => $roles.map |$entry| { { 'runtime' => {} } + $entry },
  }

  file { $directory:
    ensure => directory,
    mode   => '0700',
  }
  -> flyloft_platform_lock { $directory:
    family   => $family,
    packages => $packages + $runtimes.map |$package| { { 'name' => $package } },
    contract => $contract.filter |$key, $value| { $value != undef },
    desired  => if $write_manifest { 'written' },
    versions => if $locked { 'installed' },
    locks    => if $locked { 'locked' } else { 'unlocked' },
    observed => if $write_manifest { 'written' },
  }

  # While it is unlocked, the contract's Java may not be installed.
  $roles.filter |$entry| { $locked and $entry.dig('runtime', 'java_major') }.each |$entry| {
    flyloft::platform_lock::java { $entry['role'].regsubst('_', ''):
      major   => $entry['runtime']['java_major'],
      home    => $entry['runtime']['java_home'],
      require => Flyloft_platform_lock[$directory],
    }
  }
}
