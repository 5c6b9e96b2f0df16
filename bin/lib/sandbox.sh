# shellcheck shell=bash
# A sandbox's life: start, reload and stop. Sourcing this file brings in all the parts.

for part in common cache debian host java build options process code postgres server_config server \
  puppetdb openldap prometheus sshd admin clients job_agent console tour; do
  # shellcheck source=/dev/null
  source "$(dirname "${BASH_SOURCE[0]}")/$part.sh"
done

sandbox_start() {
  require flock:util-linux setsid:util-linux curl:curl openssl:openssl
  read_start_options "$@"
  use_java "$PUPPET"
  if needs_postgres || [[ $STOCK == false ]]; then use_postgres; fi
  lock_sandbox
  save_options
  install_code
  use_host "$PUPPET"
  use_host_class_path
  [[ $STOCK == true ]] || use_plugins

  local number began=$SECONDS
  trap stop_what_was_launched EXIT
  trap 'exit 130' INT TERM
  if needs_postgres; then start_postgres; fi
  # The first server makes the CA and the encryption key that the others need.
  launch_server 1
  await_server 1
  for ((number = 2; number <= SERVERS; number++)); do launch_server $number; done
  for ((number = 2; number <= SERVERS; number++)); do await_server $number; done
  if [[ $PUPPETDB == true ]]; then start_puppetdb; fi
  enrol_admin
  [[ $STOCK == true ]] || add_admin_user
  write_env
  trap - EXIT INT TERM
  unlock_sandbox
  ((FLEET == 0)) || load_fleet
  say "Ready at $(server_url 1) after $((SECONDS - began)) s. Addresses and certificates: $DIR/env"
}

sandbox_reload() {
  (($# == 0)) || die "reload takes only --dir, not '$1'"
  lock_sandbox
  local number
  for ((number = 1; number <= SERVERS; number++)); do reload_server $number; done
}

sandbox_stop() {
  (($# == 0)) || die "stop takes only --dir, not '$1'"
  lock_sandbox
  local names=(puppetdb) number
  for ((number = 1; number <= SERVERS; number++)); do names+=("server$number"); done
  stop_processes TERM "${names[@]}"
  stop_postgres
  unlock_sandbox
}

# After a start that failed. What ran before it keeps running.
stop_what_was_launched() {
  local name
  for name in "${LAUNCHED[@]}"; do
    [[ $name == postgres ]] || stop_processes TERM "$name"
  done
  if [[ " ${LAUNCHED[*]} " == *" postgres "* ]] || { ! needs_postgres && ! is_running server1; }; then
    stop_postgres
  fi
}

lock_sandbox() {
  mkdir -p "$DIR/pids" || die "cannot write to $DIR"
  exec 9>"$DIR/pids/lock"
  flock 9
}

unlock_sandbox() { exec 9>&-; }

write_env() {
  local number
  {
    assign SERVER_URL "$(server_url 1)"
    for ((number = 2; number <= SERVERS; number++)); do assign "SERVER${number}_URL" "$(server_url $number)"; done
    if uses_terminus || [[ $STOCK == false ]]; then assign PDB_URL "$(puppetdb_url)"; fi
    [[ $STOCK == true ]] || assign PDB_PLAIN_URL "http://127.0.0.1:$(plain_puppetdb_port)"
    [[ $STOCK == true ]] || assign CONSOLE_URL "https://localhost:$(console_port)"
    [[ $STOCK == true ]] || assign CONSOLE_PLAIN_URL "http://127.0.0.1:$(plain_console_port)"
    [[ $STOCK == true ]] || assign CLASSIFIER_URL "https://localhost:$(classifier_port)"
    assign CA_CERT "$DIR/server1/ssl/certs/ca.pem"
    assign ADMIN_CERT "$DIR/admin/cert.pem"
    assign ADMIN_KEY "$DIR/admin/key.pem"
    [[ $STOCK == true ]] || assign ADMIN_TOKEN "$(<"$DIR/admin/token")"
    assign ENV_DIR "$(code_dir 1)/environments/production"
    if [[ $SEPARATE_CODE == true ]]; then
      for ((number = 2; number <= SERVERS; number++)); do
        assign "ENV${number}_DIR" "$(code_dir $number)/environments/production"
      done
    fi
    if needs_postgres || [[ $STOCK == false ]]; then assign DATABASE_URL "$(database_url)"; fi
  } >"$DIR/env.new"
  chmod 600 "$DIR/env.new"
  mv "$DIR/env.new" "$DIR/env"
}

# Quotes only where the shell needs it, so that simpler readers manage too.
assign() {
  if [[ $2 =~ ^[A-Za-z0-9_./:@=+-]*$ ]]; then echo "$1=$2"; else echo "$1=${2@Q}"; fi
}
