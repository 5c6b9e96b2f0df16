# @summary A file of settings in Puppet Server's conf.d. One with a mistake is not put in place.
#
# @param ensure Whether the file is there.
# @param config Its settings.
# @api private
define flyloft::server::settings (
  Enum['present', 'absent'] $ensure,
  Flyloft::Settings $config,
) {
  $paths = flyloft::paths()

  file { "${paths['server_conf']}/conf.d/${title}.conf":
    ensure       => if $ensure == 'present' { 'file' } else { 'absent' },
    content      => Sensitive(template('flyloft/settings.conf.erb')),
    owner        => 'root',
    group        => 'puppet',
    mode         => '0640',
    backup       => false,
    validate_cmd => "${paths['puppetserver']} flyloft check-settings --config %",
  }
}
