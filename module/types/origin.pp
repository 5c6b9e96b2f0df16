# @summary An HTTPS server, such as `https://puppet.example.com:8140`, without a path.
type Flyloft::Origin = Pattern[/\Ahttps:\/\/[^\/\s?#@]+\/?\z/]
