#!/usr/bin/env bash
# Installs the Puppet agent, points it at the server that gave this script, and starts it.
#
# Usage: install.bash [OPTION VALUE]... [SECTION:SETTING=VALUE]...
#   main:, agent:, server:, user:               a setting of puppet.conf
#   custom_attributes:, extension_requests:     an entry of csr_attributes.yaml
#   --puppet-service-ensure running|stopped
#   --puppet-service-enable true|false|manual|mask
#   --package NAME                              what to install, or none
# FLYLOFT_ENROLMENT_TOKEN, if set, is the challenge password.
set -euo pipefail

server='@SERVER@'
port='@PORT@'
package='@PACKAGE@'
apt_source='@APT_SOURCE@'
apt_key='@APT_KEY@'
yum_url='@YUM_URL@'
yum_key='@YUM_KEY@'
ca_bundle='@CA_BUNDLE@'

ensure=running enable=true settings=() attributes='' extensions=''

die() {
  echo "install.bash: $*" >&2
  exit 1
}

read_arguments() {
  local position=0
  while (($#)); do
    position=$((position + 1))
    case $1 in
      --) ;;
      --puppet-service-ensure | --puppet-service-enable | --package)
        read_option "$1" "${2:-}"
        position=$((position + 1))
        shift
        ;;
      -*) die "there is no option ${1%%=*}" ;;
      *) read_setting "$1" "argument $position" ;;
    esac
    shift
  done
  if [[ -n ${FLYLOFT_ENROLMENT_TOKEN:-} ]]; then
    read_setting "custom_attributes:challengePassword=$FLYLOFT_ENROLMENT_TOKEN" FLYLOFT_ENROLMENT_TOKEN
  fi
}

read_option() {
  case $1=$2 in
    --puppet-service-ensure=running | --puppet-service-ensure=stopped) ensure=$2 ;;
    --puppet-service-ensure=*) die "$1 takes running or stopped" ;;
    --puppet-service-enable=*)
      [[ $2 =~ ^(true|false|manual|mask)$ ]] || die "$1 takes true, false, manual or mask"
      enable=$2
      ;;
    *)
      [[ $2 =~ ^[[:alnum:]_][[:alnum:]_.+:=~-]*$ ]] || die "$1 takes a package's name, or none"
      package=$2
      ;;
  esac
}

# A refusal names the place and never the value, which may be a password.
read_setting() {
  [[ $1 =~ ^([a-z_]+):([[:alnum:]_][[:alnum:]_.]*)=([^[:cntrl:]]*)$ ]] ||
    die "$2 is not SECTION:SETTING=VALUE on one line"
  local section=${BASH_REMATCH[1]} name=${BASH_REMATCH[2]} value=${BASH_REMATCH[3]} quote="'"
  local entry="  '$name': '${value//$quote/$quote$quote}'"$'\n'
  case $section in
    main | agent | server | master | user)
      [[ $value != -* ]] || die "$2 has a value that starts with a dash"
      settings+=("$section" "$name" "$value")
      ;;
    custom_attributes) attributes+=$entry ;;
    extension_requests) extensions+=$entry ;;
    *) die "$2 names the section $section. Use main, agent, server, user, custom_attributes or extension_requests" ;;
  esac
}

# MODE PATH TEXT
write_file() {
  printf '%s\n' "$3" | install -D -m "$1" /dev/stdin "$2"
}

install_with_apt() {
  if [[ -n $apt_source ]]; then
    local key=/etc/apt/keyrings/flyloft-agent.asc codename
    # shellcheck source=/dev/null
    codename=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")
    write_file 644 $key "$apt_key"
    write_file 644 /etc/apt/sources.list.d/flyloft-agent.list "deb [signed-by=$key] ${apt_source//\{codename\}/$codename}"
  fi
  apt-get update
  # A new machine is often still running its first upgrades.
  DEBIAN_FRONTEND=noninteractive apt-get install -y -o DPkg::Lock::Timeout=600 \
    -o Dpkg::Options::=--force-confold "$package"
}

# DIRECTORY COMMAND...
install_with_rpm() {
  if [[ -n $yum_url ]]; then
    local key=/etc/pki/rpm-gpg/RPM-GPG-KEY-flyloft-agent
    write_file 644 $key "$yum_key"
    rpm --import $key
    write_file 644 "$1/flyloft-agent.repo" \
      "$(printf '%s\n' '[flyloft-agent]' 'name=Puppet agent' "baseurl=$yum_url" enabled=1 gpgcheck=1 "gpgkey=file://$key")"
  fi
  "${@:2}" "$package"
}

install_package() {
  if command -v apt-get >/dev/null; then
    install_with_apt
  elif command -v dnf >/dev/null; then
    install_with_rpm /etc/yum.repos.d dnf install -y
  elif command -v yum >/dev/null; then
    install_with_rpm /etc/yum.repos.d yum install -y
  elif command -v zypper >/dev/null; then
    install_with_rpm /etc/zypp/repos.d zypper --non-interactive install
  else
    die "this machine has none of apt-get, dnf, yum and zypper. Install the agent, and use --package none"
  fi
}

configure() {
  local at file
  puppet config set server "$server" --section main
  # Every release knows masterport, and only later ones serverport.
  [[ $port == 8140 ]] || puppet config set masterport "$port" --section main
  for ((at = 0; at < ${#settings[@]}; at += 3)); do
    puppet config set "${settings[at + 1]}" "${settings[at + 2]}" --section "${settings[at]}"
  done
  if [[ -n $attributes$extensions ]]; then
    file=$(puppet config print csr_attributes --section agent)
    [[ ! -e $file ]] || mv --backup=numbered "$file" "$file.old"
    write_file 640 "$file" "${attributes:+custom_attributes:$'\n'$attributes}${extensions:+extension_requests:$'\n'$extensions}"
  fi
  # With the bundle in place, the agent verifies the server from its first request on.
  file=$(puppet config print localcacert --section agent)
  [[ -e $file ]] || write_file 644 "$file" "$ca_bundle"
}

start_service() {
  # Its status is 0 even when it fails.
  puppet resource service puppet "ensure=$ensure" "enable=$enable"
  [[ $(puppet resource service puppet) =~ ensure\ *=\>\ *\'$ensure\' ]] || die "the service puppet is not $ensure"
}

main() {
  read_arguments "$@"
  [[ $(id -u) == 0 ]] || die "run this as root"
  [[ ${package:-none} == none ]] || install_package
  PATH=$PATH:/opt/puppetlabs/bin
  command -v puppet >/dev/null || die "there is no program puppet on this machine"
  configure
  start_service
}

# Nothing runs until all has arrived, and nothing can read the script from the pipe.
{ main "$@" </dev/null; }
