# @summary The packages whose names hold Java and Postgres to the roles' major versions.
# @api private
function flyloft::platform_lock::runtimes(Array[Flyloft::Platform_lock::Role] $roles, String $family) >> Array[String] {
  $roles.each |$entry| {
    $role = $entry['role']
    $keys = $entry.get('runtime', {}).keys
    [$needs, $may] = $role ? {
      'agent'      => [[], []],
      'postgresql' => [['postgresql_major'], []],
      default      => [['java_major'], ['java_home', 'postgresql_major']],
    }
    ($needs - $keys).each |$key| { fail("flyloft::platform_lock: the role ${role} lacks runtime.${key}") }
    ($keys - $needs - $may).each |$key| { fail("flyloft::platform_lock: the role ${role} has no use for runtime.${key}") }
  }

  [$javas, $postgreses] = ['java_major', 'postgresql_major'].map |$key| {
    $roles.map |$entry| { $entry.dig('runtime', $key) }.unique - [undef]
  }
  if $postgreses.length > 1 {
    fail("flyloft::platform_lock: the roles disagree on Postgres: ${postgreses.join(' and ')}")
  }

  if $family == 'debian' {
    [
      $javas.map |$major| { "openjdk-${major}-jre-headless" },
      $postgreses.map |$major| { ["postgresql-${major}", "postgresql-client-${major}"] },
    ].flatten
  } else {
    [
      $javas.map |$major| { "java-${major}-openjdk-headless" },
      $postgreses.map |$major| { ["postgresql${major}", "postgresql${major}-server", "postgresql${major}-contrib"] },
    ].flatten
  }
}
