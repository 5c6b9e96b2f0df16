# One role of a version contract. An evr is a package's whole version, as its package manager gives it.
type Flyloft::Platform_lock::Role = Struct[{
  role     => Enum['agent', 'postgresql', 'puppet_server', 'puppetdb'],
  packages => Array[Struct[{
    name                    => Pattern[/\A[a-z][a-z0-9-]*\z/],
    evr                     => Pattern[/\A[0-9][\w.:+~-]*(?<![+-])\z/],
    Optional[source]        => Pattern[/\Ahttps:\/\/\S+\.msi\z/],
    Optional[source_sha256] => Pattern[/\A[0-9a-f]{64}\z/],
  }]],
  Optional[runtime] => Struct[{
    Optional[java_major]       => Integer[17],
    Optional[java_home]        => Pattern[/\A(\/\w[\w.+-]*)+\z/],
    Optional[postgresql_major] => Integer[15],
  }],
}]
