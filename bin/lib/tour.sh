# shellcheck shell=bash
# The plain `bin/demo`: two runs of a real agent, and what each cost the server.

TOUR_NODE=demo.example.test

tour() {
  TOUR_DIR=''
  if [[ " $* " != *" --dir "* ]]; then
    TOUR_DIR=$(mktemp -d -t flyloft-demo.XXXXXX)
    # Under root, Postgres runs as another user, who has to pass through.
    ((EUID != 0)) || chmod 711 "$TOUR_DIR"
    set -- --dir "$TOUR_DIR" "$@"
  fi
  take_dir "$@"
  trap 'exit 0' INT TERM HUP
  trap end_tour EXIT
  (TOUR_BANNER="Sample data: the nodes under sample.test are made up." sandbox_start "${REST[@]}")
  load_options

  tour_run "First run: $TOUR_NODE enrols, and Puppet compiles its catalog"
  tour_run "Second run: uptime and free memory have changed, but nothing that the compile read"
  if [[ $STOCK == false ]]; then
    heading "puppetserver flyloft status"
    (sandbox_cli flyloft status)
    heading "Metrics: $(server_url 1)/flyloft/metrics"
    echo "  . ${DIR@Q}/env"
    # shellcheck disable=SC2016
    echo '  curl --cacert "$CA_CERT" --cert "$ADMIN_CERT" --key "$ADMIN_KEY" "$SERVER_URL/flyloft/metrics"'
  fi
  heading "Try a bigger catalog (under --noop), or edit $(code_dir 1)/environments/production"
  echo "  bin/demo agent --dir ${DIR@Q} web01.example.test"
  [[ $STOCK == true ]] || show_console
  heading "Running until Ctrl-C"
  while is_running server1; do sleep 1; done
  say "The server has stopped."
}

tour_run() {
  local before status=0
  heading "$1"
  before=$(borrow_count)
  # The first run lists each of some 300 plugins as it downloads them.
  (sandbox_agent $TOUR_NODE) 2>&1 | sed -u "\\|^Notice: /File\\[$DIR/agents/$TOUR_NODE/var/|d; s/^/  /" || status=$?
  # The agent exits with 2 when it changed something.
  ((status == 0 || status == 2)) || die "the agent failed with status $status"
  [[ $STOCK == true ]] || echo "X-Flyloft-Cache: $(last_cache_verdict)"
  echo "JRuby borrows:   $(($(borrow_count) - before))"
}

heading() { printf '\n== %s\n' "$1"; }

borrow_count() {
  server_curl '/status/v1/services/jruby-metrics?level=debug' | grep -oP '"borrow-count":\K\d+'
}

last_cache_verdict() {
  grep -F "/puppet/v3/catalog/$TOUR_NODE" "$DIR/logs/server1-access.log" | sed -En '$s/.*"([^"]*)"$/\1/p'
}

# After a failure the directory stays, for its logs.
end_tour() {
  local status=$?
  trap '' INT
  if [[ -f $DIR/options ]]; then
    say "Stopping"
    load_options
    sandbox_stop
  fi
  if [[ -n $TOUR_DIR ]] && [[ $status == 0 || ! -d $DIR/logs ]]; then rm -rf "$TOUR_DIR"; fi
}
