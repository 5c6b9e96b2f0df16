# @summary An absolute path, without a slash at its end.
type Flyloft::Path = Pattern[/\A(\/[^\/\n]+)+\z/]
