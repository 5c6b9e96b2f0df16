# shellcheck shell=bash
# The administrator: an ordinary certificate, which the sandbox's auth.conf allows by name, and a user.

ADMIN_NAME=sandbox-admin.example.test
# Whoever enrols under this name may query /pdb, and no more.
# shellcheck disable=SC2034
READER_NAME=sandbox-reader.example.test

enrol_admin() {
  local home=$DIR/admin answer
  [[ ! -s $home/cert.pem ]] || return 0
  mkdir -p "$home"
  [[ -s $home/csr.pem ]] || openssl req -new -newkey rsa:2048 -nodes -subj "/CN=$ADMIN_NAME" \
    -keyout "$home/key.pem" -out "$home/csr.pem" 2>/dev/null || die "openssl could not make a key in $home"
  # A --cadir from another sandbox already holds this name, for another key.
  [[ -z $CADIR ]] || as_server "/puppet-ca/v1/clean" -X PUT -H 'Content-Type: application/json' \
    -d "{\"certnames\": [\"$ADMIN_NAME\"]}" &>/dev/null || true
  answer=$(server_curl "/puppet-ca/v1/certificate_request/$ADMIN_NAME" -X PUT -H 'Content-Type: text/plain' \
    --data-binary "@$home/csr.pem" 2>&1) || die "the CA refused the request for $ADMIN_NAME: $answer"
  answer=$(admin_certificate || { sign_admin && admin_certificate; }) || die "the CA did not sign $ADMIN_NAME: $answer"
  echo "$answer" >"$home/cert.pem"
}

# What `flyloft user add` and `flyloft token create` do, without waiting for two JVMs to start.
add_admin_user() {
  local file=$DIR/admin/token url
  [[ -s $file ]] || (umask 077 && echo "flyloft_$(openssl rand -hex 32)" >"$file")
  url=$(database_url)
  [[ $url =~ ^([^:]+://[^:]+):([^@]+)(@.*)$ ]]
  PGPASSWORD=${BASH_REMATCH[2]} "$POSTGRES_BIN/psql" -qX -1 -v ON_ERROR_STOP=1 -f - \
    "${BASH_REMATCH[1]}${BASH_REMATCH[3]}" <<SQL || die "could not add the user admin"
WITH added AS (
  INSERT INTO account (name, certname) VALUES ('admin', '$ADMIN_NAME') ON CONFLICT DO NOTHING RETURNING id),
joined AS (INSERT INTO team_member SELECT team.id, added.id FROM team, added WHERE team.name = 'admins')
INSERT INTO token (account_id, hash, label, session, expires_at)
SELECT id, sha256('$(<"$file")'), 'sandbox', false, now() + interval '1825 days' FROM added;
SQL
}

admin_certificate() {
  local answer
  answer=$(server_curl "/puppet-ca/v1/certificate/$ADMIN_NAME" -H 'Accept: text/plain' 2>/dev/null) && echo "$answer"
}

# For a sandbox whose autosign setting was changed.
sign_admin() {
  as_server "/puppet-ca/v1/certificate_status/$ADMIN_NAME" -X PUT -H 'Content-Type: application/json' \
    -d '{"desired_state": "signed"}'
}

as_server() {
  local ssl=$DIR/server1/ssl
  server_curl "$@" --cert "$ssl/certs/server1.sandbox.test.pem" --key "$ssl/private_keys/server1.sandbox.test.pem"
}
