# shellcheck shell=bash
# The console's ports, and what the tour shows there.

console_port() { echo $((PORT + 8)); }

plain_console_port() { echo $((PORT + 9)); }

# admin_api METHOD PATH JSON
admin_api() {
  local answer
  answer=$(server_curl "/flyloft/api/v1$2" -X "$1" -H 'Content-Type: application/json' -d @- \
    --cert "$DIR/admin/cert.pem" --key "$DIR/admin/key.pem" <<<"$3" 2>&1) || die "$1 $2 was refused: $answer"
}

show_console() {
  local password
  heading "The console, with made-up nodes under sample.test"
  [[ -f $DIR/sample-data ]] || add_sample_data
  password=$(openssl rand -hex 8)
  admin_api PUT /users/admin/password "{\"password\": \"$password\"}"
  echo "  Address:  http://localhost:$(plain_console_port)/flyloft/"
  echo "  With TLS: $(server_url 1)/flyloft/ (your browser does not know the sandbox's CA)"
  echo "  User:     admin"
  echo "  Password: $password"
}

add_sample_data() {
  local method path body waiting=web09.sample.test
  touch "$DIR/sample-data"
  java -XX:TieredStopAtLevel=1 "$ROOT/test/java/flyloft/console/SampleFleet.java" \
    "http://127.0.0.1:$(plain_puppetdb_port)" || die "the sample data was not loaded"
  java -XX:TieredStopAtLevel=1 "$ROOT/test/java/flyloft/console/SampleWork.java" |
    while read -r method path body; do admin_api "$method" "$path" "$body"; done
  [[ $STOCK_CA == true ]] ||
    openssl req -new -newkey rsa:2048 -nodes -keyout /dev/null -subj "/CN=$waiting" 2>/dev/null |
    server_curl "/puppet-ca/v1/certificate_request/$waiting" -X PUT -H 'Content-Type: text/plain' \
      --data-binary @- >/dev/null
}
