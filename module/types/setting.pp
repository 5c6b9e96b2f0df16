# @summary The value of one of Flyloft's settings.
type Flyloft::Setting = Variant[ScalarData, Sensitive, Array[Flyloft::Setting], Hash[String, Flyloft::Setting]]
