# @summary Gives the service of this name a Java of its own, and restarts it if it runs.
# @api private
#
# @param major
#   Java's major version.
# @param home
#   Its directory, if that is not the distribution's.
define flyloft::platform_lock::java (
  Integer             $major,
  Optional[String[1]] $home = undef,
) {
  $java_home = $home.lest || {
    $facts['os']['family'] ? {
      'Debian' => "/usr/lib/jvm/java-${major}-openjdk-${facts['os']['architecture'].regsubst('aarch64', 'arm64')}",
      'Suse'   => "/usr/lib64/jvm/jre-${major}-openjdk",
      default  => "/usr/lib/jvm/jre-${major}-openjdk",
    }
  }
  $directory = "/etc/systemd/system/${title}.service.d"
  $path = ['/usr/bin', '/bin']

  # A service that is restarted on a Java that is not there stays down.
  exec { "find the Java of ${title}":
    command => "ls ${java_home}/bin/java",
    creates => "${java_home}/bin/java",
    path    => $path,
  }
  # Not a file resource, which other classes may have for this directory.
  -> exec { "make ${directory} for its Java":
    command => "mkdir -p ${directory}",
    creates => $directory,
    path    => $path,
  }
  # The packages' own file of variables would win over a plain Environment= line.
  -> file { "${directory}/flyloft-java.env":
    ensure  => file,
    mode    => '0644',
    content => "JAVA_HOME=${java_home}\nJAVA_BIN=${java_home}/bin/java\n",
    notify  => Exec["reload ${title} for its Java"],
  }
  -> file { "${directory}/flyloft-java.conf":
    ensure  => file,
    mode    => '0644',
    content => "[Service]\nEnvironmentFile=${directory}/flyloft-java.env\n",
  }
  ~> exec { "reload ${title} for its Java":
    command     => 'systemctl daemon-reload',
    onlyif      => 'test -d /run/systemd/system',
    path        => $path,
    refreshonly => true,
  }
  ~> exec { "restart ${title} on its Java":
    command     => "systemctl try-restart ${title}.service",
    onlyif      => 'test -d /run/systemd/system',
    path        => $path,
    refreshonly => true,
  }
}
