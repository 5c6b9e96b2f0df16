# shellcheck shell=bash
# The administrator's certificate: an ordinary one, which the sandbox's auth.conf allows by name.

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
