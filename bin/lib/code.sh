# shellcheck shell=bash
# Puts a control repo, and the Debian modules that its modules.txt lists, into the sandbox.

# code_dir SERVER_NUMBER
code_dir() {
  if [[ $SEPARATE_CODE == true && $1 != 1 ]]; then echo "$DIR/code$1"; else echo "$DIR/code"; fi
}

# A copy is replaced only when its source has changed, so edits in the sandbox survive a restart.
install_code() {
  local repo=${CODE:-$ROOT/example} number code digest
  [[ -d $repo || ! -d $DIR/code ]] || return 0
  digest=$(pack_repo "$repo" --sort=name --mtime=@0 | sha256sum)
  for ((number = 1; number <= SERVERS; number++)); do
    code=$(code_dir $number)
    [[ ! -f $code/source.sha256 || $(<"$code/source.sha256") != "$digest" ]] || continue
    use_modules "$repo/modules.txt"
    rm -rf "$code"/{source.sha256,modules,environments/production}
    mkdir -p "$code"/{modules,environments/production}
    pack_repo "$repo" | tar -x --no-same-owner -C "$code/environments/production"
    chmod -R u+w "$code/environments/production"
    [[ -z $MODULES ]] || cp -R --preserve=mode,timestamps "$MODULES/." "$code/modules"
    echo "$digest" >"$code/source.sha256"
  done
}

pack_repo() { tar -c -C "$1" --exclude=./.git "${@:2}" .; }

# use_modules FILE   Sets MODULES to a directory with those modules, or to nothing if there are none.
use_modules() {
  local packages entry
  MODULES=''
  [[ -f $1 ]] || return 0
  packages=$(module_packages "$1")
  [[ -n $packages ]] || return 0
  entry=modules/$(sha256sum <<<"$packages" | cut -c 1-16)
  cache_fill "$entry" unpack_modules "$packages"
  MODULES=$CACHE/$entry
}

module_packages() {
  local package
  LC_ALL=C sed -E '1s/^\xEF\xBB\xBF//; s/#.*//; s/^\s+|\s+$//g; /^$/d' "$1" | LC_ALL=C sort -u |
    while IFS= read -r package; do
      [[ $package =~ ^puppet-module-[a-z0-9][a-z0-9.+-]*$ ]] ||
        die "$1: '$package' is not the name of a Debian package such as puppet-module-puppetlabs-stdlib"
      echo "$package"
    done
}

# Both hosts get Debian 12's modules, so that they compile the same code.
unpack_modules() {
  local modules=$2 work=$2/.work wanted needed deb name source
  local -A shipped_as=()
  mapfile -t wanted <<<"$1"
  say "Unpacking ${#wanted[@]} Puppet modules from Debian into $CACHE (once)"
  needed=$(debian_apt bookworm "$work/debs" install --simulate --no-install-recommends "${wanted[@]}")
  mapfile -t wanted < <(grep -oP '^Inst \Kpuppet-module-\S+' <<<"$needed")
  debian_apt bookworm "$work/debs" download "${wanted[@]}"
  for deb in "$work"/debs/*.deb; do
    dpkg-deb -x "$deb" "$work/${deb##*/}"
    # A package's directory is called AUTHOR-NAME, and its install script would link NAME to it.
    name=$(dpkg-deb --info "$deb" postinst 2>/dev/null | grep -oP -m1 '/usr/share/puppet/modules/\K\w+(?![\w-])') || true
    for source in "$work/${deb##*/}"/usr/share/puppet/modules{.available,}/*; do
      [[ -d $source ]] || continue
      [[ -n $name ]] || name=$(basename "$source" | sed 's/^[^-]*-//; s/-/_/g')
      # Two packages may share a directory, and then dpkg would merge them too.
      [[ ${shipped_as[$name]:=${source##*/}} == "${source##*/}" ]] ||
        die "two packages in modules.txt hold a module called $name"
      cp -RPT --preserve=mode,timestamps "$source" "$modules/$name"
      name=''
    done
  done
  rm -rf "$work"
}
