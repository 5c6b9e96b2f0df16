-- JSON columns hold redacted copies. An `original` is encrypted, and begins with its key's id.
-- Digests are keyed, and taken of the original.

-- What every run writes, so it has room for updates in place and is not compressed.
CREATE TABLE node (
  certname text PRIMARY KEY,
  first_seen_at timestamptz NOT NULL,

  facts_environment text,
  facts_produced_at timestamptz,
  facts_received_at timestamptz,
  stable_facts_digest bytea,
  volatile_facts json,
  volatile_facts_original bytea,

  catalog_digest bytea,
  catalog_environment text,
  catalog_version text,
  catalog_uuid text,
  catalog_transaction_uuid text,
  catalog_code_id text,
  catalog_job_id text,
  catalog_served_at timestamptz,

  report_id bigint,
  report_received_at timestamptz
) WITH (fillfactor = 50, toast_tuple_target = 8160);

-- A volatile fact is null here, to keep its place. jsonb loses the order that a compile can see,
-- so there is always an original.
CREATE TABLE stable_facts (
  certname text PRIMARY KEY REFERENCES node ON DELETE CASCADE,
  facts jsonb NOT NULL,
  original bytea NOT NULL
);

CREATE TABLE resource (
  digest bytea PRIMARY KEY,
  body jsonb NOT NULL,
  original bytea
);

-- A node's latest catalog. The outline is all of it but the resources.
CREATE TABLE catalog (
  certname text PRIMARY KEY REFERENCES node ON DELETE CASCADE,
  outline jsonb NOT NULL
);

CREATE TABLE catalog_resource (
  certname text REFERENCES catalog ON DELETE CASCADE,
  resource bytea REFERENCES resource,
  PRIMARY KEY (certname, resource)
);
CREATE INDEX ON catalog_resource (resource);

-- A report's resource_statuses with null for each time, so that unchanged runs share one.
CREATE TABLE report_body (
  digest bytea PRIMARY KEY,
  statuses json NOT NULL
);

-- The header is the report without resource_statuses. The timings are the body's times, in
-- order, as a gzipped JSON array. A partition is made for each day, in UTC.
CREATE TABLE report (
  id bigserial,
  received_at timestamptz NOT NULL,
  certname text NOT NULL REFERENCES node ON DELETE CASCADE,
  environment text NOT NULL,
  started_at timestamptz NOT NULL,
  status text NOT NULL,
  header json NOT NULL,
  body bytea NOT NULL REFERENCES report_body,
  timings bytea NOT NULL,
  PRIMARY KEY (id, received_at)
) PARTITION BY RANGE (received_at);
CREATE INDEX ON report (certname, received_at);
