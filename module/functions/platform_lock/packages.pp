# @summary The packages of a contract's roles, each once. Fails if a role has what it may not, or lacks what it must.
# @api private
function flyloft::platform_lock::packages(Array[Flyloft::Platform_lock::Role] $roles) >> Array[Hash] {
  # Puppet's names, then Debian's and OpenVox's.
  $names = {
    'agent'    => ['puppet-agent', 'openvox-agent'],
    'server'   => ['puppetserver', 'openvox-server'],
    'termini'  => ['puppetdb-termini', 'puppet-terminus-puppetdb', 'openvoxdb-termini'],
    'database' => ['puppetdb', 'openvoxdb'],
  }
  $parts = {
    'agent'         => { 'needs' => ['agent'], 'may' => [] },
    'postgresql'    => { 'needs' => [], 'may' => ['agent'] },
    'puppet_server' => { 'needs' => ['agent', 'server'], 'may' => ['termini'] },
    'puppetdb'      => { 'needs' => ['database'], 'may' => ['agent'] },
  }

  $roles.group_by |$entry| { $entry['role'] }.each |$role, $entries| {
    if $entries.length > 1 {
      fail("flyloft::platform_lock: the role ${role} is given twice")
    }
    $given = $entries[0]['packages'].map |$package| { $package['name'] }
    $owned = ($parts[$role]['needs'] + $parts[$role]['may']).map |$part| { $names[$part] }.flatten
    ($given - $owned).each |$stray| {
      fail("flyloft::platform_lock: the role ${role} does not own ${stray}")
    }
    $parts[$role]['needs'].filter |$part| { $given - $names[$part] == $given }.each |$part| {
      fail("flyloft::platform_lock: the role ${role} lacks ${names[$part].join(' or ')}")
    }
  }

  $packages = $roles.map |$entry| { $entry['packages'] }.flatten.unique
  $names.each |$part, $alternatives| {
    $rivals = $packages.filter |$package| { $package['name'] in $alternatives }
    if $rivals.length > 1 {
      $versions = $rivals.map |$package| { "${package['name']} ${package['evr']}" }
      fail("flyloft::platform_lock: there is more than one version or source of the ${part}: ${versions.join(', ')}")
    }
  }
  $packages
}
