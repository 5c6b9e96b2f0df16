# shellcheck shell=bash
# The sandbox's background processes. NAME has its id in D/pids/NAME.pid and its output in D/logs/NAME.log.

LAUNCHED=()
declare -A LOG_OFFSETS=()
START_TIMEOUT=600
STOP_TIMEOUT=60

# launch NAME COMMAND...   COMMAND must name a path in the sandbox: that is how is_ours knows it.
launch() {
  local name=$1
  shift
  mark_log "$name"
  # Under nohup a JVM would inherit an ignored HUP, and never reload.
  (cd "$DIR" && exec setsid env --default-signal "$@") </dev/null >>"$DIR/logs/$name.log" 2>&1 9>&- &
  echo $! >"$DIR/pids/$name.pid"
  LAUNCHED+=("$name")
  until is_ours $! || ! kill -0 $! 2>/dev/null; do sleep 0.02; done
  disown $! 2>/dev/null || true
}

# A recorded id may since have gone to another program.
is_ours() { [[ -n $1 ]] && grep -qsaF "$DIR/" "/proc/$1/cmdline"; }

pid_of() { head -n 1 "$DIR/pids/$1.pid" 2>/dev/null || true; }

is_running() { is_ours "$(pid_of "$1")"; }

anything_running() {
  local file
  for file in "$DIR"/pids/*.pid; do
    is_running "$(basename "$file" .pid)" && return
  done
}

# stop_processes SIGNAL NAME...
stop_processes() {
  local signal=$1 name pid pids=() deadline=$((SECONDS + STOP_TIMEOUT))
  shift
  for name; do
    pid=$(pid_of "$name")
    if is_ours "$pid" && kill "-$signal" "$pid" 2>/dev/null; then pids+=("$pid"); fi
  done
  for pid in "${pids[@]}"; do
    while is_ours "$pid"; do
      ((SECONDS < deadline)) || kill -KILL "$pid" 2>/dev/null || true
      sleep 0.1
    done
  done
  for name; do rm -f "$DIR/pids/$name.pid"; done
}

# await NAME COMMAND...   Waits until COMMAND succeeds, and explains if NAME fails first.
await() {
  local name=$1 deadline=$((SECONDS + START_TIMEOUT))
  shift
  until "$@"; do
    # A process has no command line for a moment, each time that it becomes another program.
    is_running "$name" || { sleep 0.5 && is_running "$name"; } || die_with_log "$name" "stopped"
    # Puppet Server 8 stays alive after some failures of its main thread.
    if grep -q '^Exception in thread "main"' < <(new_log_lines "$name"); then die_with_log "$name" "failed"; fi
    ((SECONDS < deadline)) || die_with_log "$name" "was not ready after $START_TIMEOUT s"
    sleep 0.3
  done
}

mark_log() {
  mkdir -p "$DIR/logs"
  touch "$DIR/logs/$1.log"
  LOG_OFFSETS[$1]=$(stat -c %s "$DIR/logs/$1.log")
}

new_log_lines() { tail -c "+$((${LOG_OFFSETS[$1]:-0} + 1))" "$DIR/logs/$1.log"; }

die_with_log() {
  new_log_lines "$1" | grep -Ev '^\s+(at |\.\.\. )|^\S+ \S+ INFO ' | tail -n 15 | cut -c 1-1000 >&2 || true
  die "$1 $2. Its log is $DIR/logs/$1.log"
}

# Read from the kernel's tables, so that nobody else's socket is touched.
is_listening() { grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6; }

need_free_port() {
  if is_listening "$1"; then die "port $1 is in use. Choose another block of 20 with --port"; fi
}

first_free_port_block() {
  local first port
  for ((first = 18140; first < 20000; first += 20)); do
    for ((port = first; port < first + 20; port++)); do
      if is_listening $port; then continue 2; fi
    done
    echo $first
    return
  done
  die "found no 20 free ports from 18140 on. Choose some with --port"
}
