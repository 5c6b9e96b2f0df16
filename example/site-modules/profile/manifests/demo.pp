# A template and some served files, under the agent's own vardir.
class profile::demo (
  String[1]                      $contact,
  Optional[Stdlib::Absolutepath] $vardir = $facts['puppet_vardir'],
) {
  if $vardir {
    file {
      "${vardir}/demo":
        ensure => directory;
      "${vardir}/demo/motd":
        content => epp('profile/motd.epp', { 'contact' => $contact });
      "${vardir}/demo/issue.net":
        source => 'puppet:///modules/profile/base/issue.net';
      "${vardir}/demo/ops":
        ensure  => directory,
        source  => 'puppet:///modules/profile/ops',
        recurse => true;
    }
  } else {
    notify { 'This node did not report its vardir, so no files are managed.': }
  }
}
