# @summary Flyloft's settings by their dotted names, such as `catalog-cache.ttl`. Any part of a value may be Sensitive.
type Flyloft::Settings = Hash[Pattern[/\A[a-z][a-z0-9-]*(\.[a-z][a-z0-9-]*)*\z/], Flyloft::Setting]
