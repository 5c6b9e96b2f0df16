# @summary Gives a node the fact flyloft_patching, from its next run on.
#
# @param ensure
#   With absent, the fact and the timer go.
# @param refresh
#   Whether a systemd timer fetches the package lists. The fact itself never uses the network.
# @param on_calendar
#   When it does so, as systemd's OnCalendar. Each node waits up to an hour more, at random.
class flyloft::patching (
  Enum['present', 'absent']           $ensure      = 'present',
  Boolean                             $refresh     = true,
  Pattern[/\A[\w*][\w *:,.\/~+-]*\z/] $on_calendar = 'daily',
) {
  $commands = $facts['os']['family'] ? {
    'Debian' => ['/usr/bin/apt-get -qq update'],
    'RedHat' => ['/usr/bin/yum -q clean expire-cache', '/usr/bin/yum -q -y makecache'],
    'Suse'   => ['/usr/bin/zypper --non-interactive --quiet refresh'],
    default  => fail("flyloft::patching does not support the family ${facts['os']['family']}"),
  }

  # The fact answers where this is, and keeps its last answer in it.
  file { '/var/lib/flyloft-patching':
    ensure => if $ensure == 'present' { 'directory' } else { 'absent' },
    mode   => '0755',
    force  => true,
    backup => false,
  }

  $unit = 'flyloft-package-lists'
  $timer = "/etc/systemd/system/${unit}.timer"
  $service = "/etc/systemd/system/${unit}.service"
  $systemd = { path => ['/usr/bin', '/bin'], onlyif => 'test -d /run/systemd/system' }

  if $ensure == 'present' and $refresh {
    $starts = $commands.map |$command| { "ExecStart=${command}\n" }.join
    file {
      default:
        ensure => file,
        mode   => '0644',
        notify => Exec["reload ${unit}"];
      $service:
        content => "[Unit]\nDescription=Fetch the package lists\nAfter=network-online.target\n\n[Service]\nType=oneshot\n${starts}";
      $timer:
        content => "[Timer]\nOnCalendar=${on_calendar}\nRandomizedDelaySec=1h\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n";
    }
    exec { "reload ${unit}":
      command     => 'systemctl daemon-reload',
      refreshonly => true,
      *           => $systemd,
    }
    -> exec { "start ${unit}":
      command => "systemctl enable --now ${unit}.timer",
      creates => "/etc/systemd/system/timers.target.wants/${unit}.timer",
      *       => $systemd,
    }
  } else {
    exec { "stop ${unit}":
      command => "systemctl disable --now ${unit}.timer",
      *       => $systemd + { onlyif => [$systemd['onlyif'], "test -e ${timer}"] },
    }
    -> file { [$timer, $service]:
      ensure => absent,
    }
  }
}
