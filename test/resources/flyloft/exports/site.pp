# Compiled by a stock server with PuppetDB and by Flyloft: see ExportsTranscript.
define sample::member (Any $weight = 1, Any $pool = undef, Any $labels = undef) {
  notify { "member ${title}": message => [$weight, $pool] }
}

class sample::secretive (Sensitive $token) {
  notify { 'inside a class': }
}

node /^sample-(a|b)\./ {
  $me = $trusted['hostname']
  @@sample::member { "${me} red": weight => 5, pool => 'red', tag => ['Sample_Z', 'sample_a'] }
  @@sample::member { "${me} Red": weight => '5', pool => 'Red' }
  @@sample::member { "${me} both": pool => ['red', 'blue'], labels => { 'a' => [1, 2.5, true] } }
  @@sample::member { "${me} off": weight => false }
  @@file { "${me} named": path => "/sample/${me}", alias => "${me} nick", content => 'é', tag => 'sample' }
  @@file { '/sample/contested': tag => 'sample_contested' }
  @@notify { "${me} needy": require => [Notify['z'], Notify['a']], tag => 'sample' }
}

node /^sample-shapes\./ {
  class { 'sample::secretive': token => Sensitive('x') }
  stage { 'early': before => Stage['main'] }
  file { '/sample/dir/': ensure => directory }
  file { 'nick': path => '/sample/real', alias => ['zz', 'aa'], audit => ['owner', 'mode'], tag => ['z', 'a'] }
  exec { 'run': command => '/bin/true', subscribe => File['/sample/real'], notify => Notify['odd [title]'] }
  package { 'tool': name => 'real-tool', require => [File['zz'], File['/sample/dir/'], Class['sample::secretive']] }
  notify { 'odd [title]': before => [], withpath => undef }
  notify { 'whole': message => Sensitive('x') }
  notify { 'rich':
    message => [
      Sensitive('x'), Deferred('join', [['a'], Sensitive('x')]), Binary('AAEC'), /a.b/, default, Integer[1, 2],
      Timestamp('2020-01-02T03:04:05'), SemVer('1.2.3'), { 1 => undef, '__ptype' => 'x' }, File['nick'], 9007199254740993,
    ],
  }
  Notify['whole'] -> Notify['rich'] ~> Exec['run']
  @notify { 'never realized': }
  @notify { 'realized': }
  realize(Notify['realized'])
  @@notify { 'never collected': message => Sensitive('x'), require => Notify['nowhere'] }
}

node /^sample-collector\./ {
  notify { ['a', 'z']: }
  @@file { '/sample/own': tag => 'sample' }
  File { owner => 'nobody' }
  File <<| tag == 'SAMPLE' |>> { mode => '0600', content => 'overridden' }
  File <<| tag == 'sample' |>>
  Notify <<| tag == 'sample' |>> -> File['sample-a nick']
  notify { 'asked':
    message => [
      puppetdb_query('resources[certname, title] { type = "File" and tag = "sample" and exported = true and certname ~ "^sample-[ab]" order by title }'),
      puppetdb_query(['from', 'facts', ['extract', 'value', ['and', ['=', 'name', 'hostname'], ['=', 'certname', 'sample-a.example.test']]]]),
    ].flatten.map |$row| { $row.keys.sort.map |$key| { $row[$key] } },
  }
}

node /^sample-filter\./ {
  case $facts['sample'] {
    'all': { Sample::Member <<| |>> }
    'tag': { Sample::Member <<| tag == 'sample_z' |>> }
    'not tag': { Sample::Member <<| tag != 'sample_z' |>> }
    'type as tag': { Sample::Member <<| tag == 'member' |>> }
    'title': { Sample::Member <<| title == 'sample-a red' |>> }
    'name': { Sample::Member <<| name == 'sample-a red' |>> }
    'text': { Sample::Member <<| pool == 'red' |>> }
    'not text': { Sample::Member <<| pool != 'red' |>> }
    'number': { Sample::Member <<| weight == 5 |>> }
    'number as text': { Sample::Member <<| weight == '5' |>> }
    'boolean': { Sample::Member <<| weight == false |>> }
    'default value': { Sample::Member <<| weight == 1 |>> }
    'array': { $pools = ['red', 'blue'] Sample::Member <<| pool == $pools |>> }
    'undef': { Sample::Member <<| pool == undef |>> }
    'not undef': { Sample::Member <<| pool != undef |>> }
    'joined': { Sample::Member <<| (pool == 'red' or pool == 'Red') and title != 'sample-b red' |>> }
    'two exporters': { File <<| tag == 'sample_contested' |>> }
    'declared here too': { file { 'sample-a named': path => '/sample/other' } File <<| tag == 'sample' |>> }
    'needs an export': { @@notify { 'x': } notify { 'y': require => Notify['x'] } }
    'needs a virtual': { @notify { 'x': } notify { 'y': before => Notify['x'] } }
    default: { fail('unknown sample') }
  }
}
