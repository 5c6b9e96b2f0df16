<#
.SYNOPSIS
Installs the Puppet agent, points it at the server that gave this script, and starts it.
.DESCRIPTION
Each other argument is SECTION:SETTING=VALUE. The sections main, agent, server and user are those of
puppet.conf, and custom_attributes and extension_requests those of csr_attributes.yaml.
FLYLOFT_ENROLMENT_TOKEN, if set, is the challenge password.
#>
[CmdletBinding(PositionalBinding = $false)]
param(
  [ValidateSet('running', 'stopped')] [string] $PuppetServiceEnsure = 'running',
  [ValidateSet('true', 'false', 'manual')] [string] $PuppetServiceEnable = 'true',
  [string] $InstallDir = (Join-Path $env:ProgramFiles 'Puppet Labs\Puppet'),
  [string] $PuppetAgentAccountUser,
  [string] $PuppetAgentAccountPassword,
  [string] $PuppetAgentAccountDomain,
  # Puppet Enterprise's script takes this. The CA's bundle is always used.
  [switch] $UsePuppetCA,
  [Parameter(ValueFromRemainingArguments = $true)] [object[]] $Settings = @()
)
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

$server = '@SERVER@'
$port = '@PORT@'
$msiUrl = '@MSI_URL@'
$msiSha256 = '@MSI_SHA256@'
$caBundle = '@CA_BUNDLE@'

$puppet = Join-Path $InstallDir 'bin\puppet.bat'
$config = New-Object System.Collections.ArrayList
$request = [ordered]@{ custom_attributes = ''; extension_requests = '' }

# A refusal names the place and never the value, which may be a password.
function Read-Setting([string] $text, [string] $place) {
  if ($text -cnotmatch '^([a-z_]+):(\w[\w.]*)=(\P{Cc}*)\z') {
    throw "$place is not SECTION:SETTING=VALUE on one line. Quote an argument that has commas"
  }
  $section, $name, $value = $Matches[1], $Matches[2], $Matches[3]
  if ($request.Contains($section)) {
    $request[$section] += "  '$name': '$($value.Replace("'", "''"))'`n"
  } elseif ($section -notin 'main', 'agent', 'server', 'master', 'user') {
    throw "$place names the section $section. Use main, agent, server, user, custom_attributes or extension_requests"
  } elseif ($value -match '^-|^$|["%&|<>^]') {
    # puppet.bat hands its arguments to cmd.exe.
    throw "$place has a value that is empty, starts with a dash, or holds one of `" % & | < > ^"
  } else {
    [void] $config.Add(@($name, $value, '--section', $section))
  }
}

function Install-Agent {
  $msi = Join-Path ([IO.Path]::GetTempPath()) "puppet-agent-$([Guid]::NewGuid()).msi"
  try {
    Invoke-WebRequest -UseBasicParsing -Uri $msiUrl -OutFile $msi
    if ((Get-FileHash -Algorithm SHA256 -LiteralPath $msi).Hash -ne $msiSha256) {
      throw "$msiUrl does not have the SHA-256 $msiSha256"
    }
    $properties = [ordered]@{
      INSTALLDIR = $InstallDir
      PUPPET_AGENT_STARTUP_MODE = 'Manual'
      PUPPET_AGENT_ACCOUNT_USER = $PuppetAgentAccountUser
      PUPPET_AGENT_ACCOUNT_PASSWORD = $PuppetAgentAccountPassword
      PUPPET_AGENT_ACCOUNT_DOMAIN = $PuppetAgentAccountDomain
    }
    $line = "/qn /norestart /i `"$msi`""
    foreach ($name in $properties.Keys) {
      if ($properties[$name]) { $line += " $name=`"$($properties[$name].Replace('"', '""'))`"" }
    }
    $status = (Start-Process -FilePath msiexec.exe -ArgumentList $line -Wait -PassThru).ExitCode
    # 3010 is a success that asks for a restart.
    if ($status -notin 0, 3010) { throw "msiexec ended with status $status" }
  } finally {
    Remove-Item -LiteralPath $msi -ErrorAction SilentlyContinue
  }
}

function Invoke-Puppet([string[]] $words) {
  # Windows PowerShell would take a warning on standard error for a failure.
  $ErrorActionPreference = 'Continue'
  & $puppet @words
  if ($LASTEXITCODE -ne 0) { throw "puppet $($words[0..2] -join ' ') ended with status $LASTEXITCODE" }
}

# Without a byte order mark, which Set-Content would add.
function Write-Text([string] $file, [string] $text) {
  [void] [IO.Directory]::CreateDirectory((Split-Path $file))
  [IO.File]::WriteAllText($file, $text)
}

[void] $config.Add(@('server', $server, '--section', 'main'))
# Every release knows masterport, and only later ones serverport.
if ($port -ne '8140') { [void] $config.Add(@('masterport', $port, '--section', 'main')) }
for ($at = 0; $at -lt $Settings.Count; $at++) {
  # PowerShell makes an array of an argument with commas.
  Read-Setting ($Settings[$at] -join ',') "Setting $($at + 1)"
}
if ($env:FLYLOFT_ENROLMENT_TOKEN) {
  Read-Setting "custom_attributes:challengePassword=$env:FLYLOFT_ENROLMENT_TOKEN" FLYLOFT_ENROLMENT_TOKEN
}

if ($msiUrl) {
  Install-Agent
} elseif (-not (Test-Path -LiteralPath $puppet)) {
  throw "There is no $puppet. Install the agent first, or set flyloft.puppet-enterprise.install.msi on the server"
}

foreach ($setting in $config) { Invoke-Puppet (@('config', 'set') + $setting) }
$yaml = -join ($request.Keys | Where-Object { $request[$_] } | ForEach-Object { "${_}:`n$($request[$_])" })
if ($yaml) {
  $file = Invoke-Puppet 'config', 'print', 'csr_attributes', '--section', 'agent'
  if (Test-Path -LiteralPath $file) { Move-Item -LiteralPath $file "$file.$([DateTime]::UtcNow.Ticks).old" }
  Write-Text $file $yaml
}
# With the bundle in place, the agent verifies the server from its first request on.
$file = Invoke-Puppet 'config', 'print', 'localcacert', '--section', 'agent'
if (-not (Test-Path -LiteralPath $file)) { Write-Text $file "$caBundle`n" }

$startup = @{ true = 'Automatic'; false = 'Disabled'; manual = 'Manual' }[$PuppetServiceEnable]
# A disabled service cannot start.
Set-Service -Name puppet -StartupType Manual
if ($PuppetServiceEnsure -eq 'running') { Start-Service -Name puppet } else { Stop-Service -Name puppet }
Set-Service -Name puppet -StartupType $startup
