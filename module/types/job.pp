# @summary A job that a node allows, in the form of a definition.
type Flyloft::Job = Struct[{
    kind                       => Enum['command', 'puppet', 'task'],
    user                       => String[1],
    Optional[command]          => Tuple[Flyloft::Path, String, 1, default],
    Optional[task]             => Pattern[/\A[a-z][a-z0-9_]*(::[a-z][a-z0-9_]*)?\z/],
    Optional[task_environment] => Pattern[/\A\w+\z/],
    Optional[sha256]           => Variant[Pattern[/\A\h{64}\z/], Array[Pattern[/\A\h{64}\z/]]],
    Optional[time_limit]       => Integer[1, 604800],
    Optional[description]      => String,
    Optional[parameters]       => Hash[String[1], Flyloft::Job::Rule],
    Optional[variables]        => Hash[String[1], Flyloft::Job::Rule],
}]
