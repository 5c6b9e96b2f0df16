# @summary What a job's parameter or environment variable may hold.
type Flyloft::Job::Rule = Struct[{
    'type'              => Enum['string', 'integer', 'float', 'boolean', 'enum', 'array', 'object'],
    Optional[min]       => Numeric,
    Optional[max]       => Numeric,
    Optional[pattern]   => String,
    Optional[values]    => Array[String],
    Optional[preset]    => Data,
    Optional[optional]  => Boolean,
    Optional[sensitive] => Boolean,
}]
