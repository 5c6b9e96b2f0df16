# shellcheck shell=bash disable=SC2034
# A sandbox's directory and start options, which it remembers in D/options.

# These shape the sandbox's data, and hold until they are given again.
PORT='' PUPPET=7 SERVERS=1 SEPARATE_CODE=false CODE='' FOR_TESTS=false

reset_run_options() {
  STOCK=false PUPPETDB=false STOCK_CA=false PRODUCTION=false JRUBIES=1 FILESERVER_CONF='' OTHER_PUPPETDB=''
  PUPPET_SETTINGS=() EXTRA_CONFS=()
}

print_options() {
  declare -p PORT PUPPET SERVERS SEPARATE_CODE CODE FOR_TESTS STOCK PUPPETDB STOCK_CA PRODUCTION JRUBIES \
    FILESERVER_CONF OTHER_PUPPETDB PUPPET_SETTINGS EXTRA_CONFS | sed -E 's/^declare -[^ ]+ //'
}

# take_dir ARGUMENTS...   Sets DIR from the first --dir, and REST to the other arguments.
take_dir() {
  DIR='' REST=()
  while (($#)); do
    if [[ $1 == --dir && -z $DIR ]]; then
      need_value "$@"
      DIR=$(realpath -m -- "$2")
      shift
    else
      REST+=("$1")
    fi
    shift
  done
  [[ -n $DIR ]] || die "give the sandbox's directory with --dir"
  local path
  for path in "$DIR" "$CACHE"; do
    [[ $path != *[\"\'\\\$:%\&\<\|$'\n']* ]] || die "Puppet's configuration files cannot hold the path $path"
  done
}

load_options() {
  [[ -f $DIR/options ]] || die "$DIR is not a sandbox. Make one with: bin/demo start --dir $DIR"
  # shellcheck source=/dev/null
  source "$DIR/options"
}

# With no options, the last start is repeated.
read_start_options() {
  local old_servers='' no_puppetdb=false
  CADIR='' FLEET=0
  reset_run_options
  if [[ -f $DIR/options ]]; then
    load_options
    old_servers=$SERVERS
    (($#)) || return 0
    reset_run_options
  else
    refuse_foreign_directory
  fi
  while (($#)); do
    case $1 in
      --separate-code) SEPARATE_CODE=true ;;
      --for-tests) FOR_TESTS=true ;;
      --stock) STOCK=true ;;
      --no-puppetdb) no_puppetdb=true ;;
      --stock-ca) STOCK_CA=true ;;
      --production) PRODUCTION=true ;;
      --port | --puppet | --servers | --jrubies | --code | --cadir | --puppet-setting | --conf | --fileserver-conf | \
        --puppetdb-url | --fleet)
        need_value "$@"
        read_valued_option "$1" "$2"
        shift
        ;;
      *) die "unknown option '$1'. See bin/demo --help" ;;
    esac
    shift
  done
  [[ $STOCK == true || $no_puppetdb == false ]] || die "--no-puppetdb goes with --stock"
  [[ -z $OTHER_PUPPETDB || ($STOCK == true && $no_puppetdb == false) ]] ||
    die "--puppetdb-url goes with --stock, and not with --no-puppetdb"
  [[ $STOCK == false || $no_puppetdb == true || -n $OTHER_PUPPETDB ]] || PUPPETDB=true
  [[ $FLEET == 0 || $no_puppetdb == false ]] || die "--fleet needs a PuppetDB, so not --no-puppetdb"
  if ((SERVERS > 1)); then
    [[ $STOCK == false && $STOCK_CA == false ]] || die "--servers needs Flyloft's CA, so neither --stock nor --stock-ca"
  fi
  if [[ -n $old_servers ]] && (((old_servers > 1) != (SERVERS > 1))); then
    die "one server and a cluster keep their database in different places: use a new --dir for --servers $SERVERS"
  fi
  [[ -n $PORT ]] || PORT=$(first_free_port_block)
}

read_valued_option() {
  case $1 in
    --port) need_number "$@" 1024 65516 && PORT=$2 ;;
    --puppet) need_number "$@" 7 8 && PUPPET=$2 ;;
    --servers) need_number "$@" 1 5 && SERVERS=$2 ;;
    --jrubies) need_number "$@" 1 64 && JRUBIES=$2 ;;
    --fleet) need_number "$@" 1 100000 && FLEET=$2 ;;
    --code)
      CODE=$(existing -d directory "$@")
      [[ $DIR/ != "$CODE"/* ]] || die "--dir must not be inside --code"
      ;;
    --cadir)
      CADIR=$(existing -d directory "$@")
      [[ -f $CADIR/ca_crt.pem ]] || die "--cadir: $CADIR has no ca_crt.pem"
      [[ -e $DIR/server1/ca-seeded || ! -d $DIR/server1/ssl ]] || die "--cadir: $DIR already has a CA"
      ;;
    --puppet-setting)
      [[ $2 =~ ^[a-z0-9_]+= ]] || die "--puppet-setting takes NAME=VALUE, not '$2'"
      [[ ${2%%=*} != @(cadir|ssldir|certname) ]] || die "--puppet-setting: the sandbox chooses ${2%%=*} itself"
      PUPPET_SETTINGS+=("$2")
      ;;
    --puppetdb-url)
      [[ $2 =~ ^https://localhost:[0-9]+$ ]] || die "--puppetdb-url takes https://localhost:PORT, not '$2'"
      OTHER_PUPPETDB=$2
      ;;
    --conf) EXTRA_CONFS+=("$(existing -f file "$@")") ;;
    --fileserver-conf) FILESERVER_CONF=$(existing -f file "$@") ;;
  esac
}

# existing TEST KIND OPTION PATH   Prints the absolute path.
existing() {
  test "$1" "$4" || die "$3: no such $2: $4"
  realpath -- "$4"
}

refuse_foreign_directory() {
  local name
  [[ ! -e $DIR || -d $DIR ]] || die "$DIR is not a directory"
  for name in env code server1 postgres puppetdb admin agents; do
    [[ ! -e $DIR/$name ]] || die "$DIR is not a sandbox, and its '$name' would be overwritten. Choose another --dir"
  done
}

save_options() {
  if [[ -f $DIR/options && $(print_options) != "$(<"$DIR/options")" ]] && anything_running; then
    die "$DIR is running with other options. Stop it first: bin/demo stop --dir $DIR"
  fi
  print_options >"$DIR/options"
}

# generate FILE   Writes standard input to FILE, unless it was generated just so last time.
# An edit by hand therefore lasts until an option changes that file.
generate() {
  local content previous=$DIR/.generated/${1#"$DIR"/}
  content=$(cat)
  [[ -f $1 && -f $previous && $content == "$(<"$previous")" ]] && return
  mkdir -p "${1%/*}" "${previous%/*}"
  tee "$previous" >"$1" <<<"$content"
}
