-- Every CA certificate of every chain. An ancestor's key is often kept elsewhere.
CREATE TABLE ca_authority (
  name text PRIMARY KEY,
  parent text REFERENCES ca_authority DEFERRABLE INITIALLY DEFERRED,
  certificate bytea NOT NULL,
  sealed_key bytea
);

-- A namespace of certificate names. The first issuer signs; the others did before it.
CREATE TABLE ca_space (
  name text PRIMARY KEY,
  issuers text[] NOT NULL,
  chain text[] NOT NULL,
  -- Kept as text, since agents may pin its SHA-256.
  bundle text NOT NULL,
  changed_at timestamptz NOT NULL
);

-- Every serial ever issued. An import may know one only from a CRL, without a name or dates.
CREATE TABLE ca_certificate (
  issuer text REFERENCES ca_authority ON DELETE CASCADE,
  serial numeric,
  space text,
  name text,
  not_before timestamptz,
  not_after timestamptz,
  -- These three are set while it is the certificate that its name serves.
  der bytea,
  status text,
  stored_at timestamptz,
  revoked_at timestamptz,
  reason smallint,
  -- The version of the topic ca-revocations that put it on the CRL; null while it is not there.
  listed_in bigint,
  PRIMARY KEY (issuer, serial)
) WITH (toast_tuple_target = 8160);
CREATE UNIQUE INDEX ca_certificate_served ON ca_certificate (space, name) WHERE der IS NOT NULL;
CREATE INDEX ca_certificate_name ON ca_certificate (space, name);
CREATE INDEX ca_certificate_expiry ON ca_certificate (not_after)
  WHERE der IS NOT NULL AND revoked_at IS NULL;
CREATE INDEX ca_certificate_listed ON ca_certificate (listed_in) WHERE listed_in IS NOT NULL;

CREATE SEQUENCE ca_serial;

-- The CRL as last built. One whose covers is null is built again when it is next asked for.
CREATE TABLE ca_crl (
  authority text REFERENCES ca_authority ON DELETE CASCADE,
  infra boolean,
  der bytea NOT NULL,
  number numeric NOT NULL,
  covers bigint,
  changed_at timestamptz NOT NULL,
  PRIMARY KEY (authority, infra)
);

-- Encrypted, since a CSR may hold a token or another password.
CREATE TABLE ca_request (
  space text REFERENCES ca_space ON DELETE CASCADE,
  name text,
  id bigint GENERATED ALWAYS AS IDENTITY,
  sealed bytea NOT NULL,
  status text NOT NULL,
  PRIMARY KEY (space, name)
);

CREATE TABLE ca_token (
  id text PRIMARY KEY,
  digest bytea NOT NULL UNIQUE,
  space text NOT NULL REFERENCES ca_space ON DELETE CASCADE,
  pattern text NOT NULL,
  extensions jsonb NOT NULL,
  uses_left integer NOT NULL CHECK (uses_left >= 0),
  expires_at timestamptz NOT NULL
);

CREATE TABLE ca_registration (
  space text REFERENCES ca_space ON DELETE CASCADE,
  name text,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (space, name)
);

CREATE TABLE ca_infra_node (
  name text PRIMARY KEY
);

-- Credentials for outside checks, and keys that wait for an external root's signature.
CREATE TABLE ca_secret (
  name text PRIMARY KEY,
  sealed bytea NOT NULL
);
