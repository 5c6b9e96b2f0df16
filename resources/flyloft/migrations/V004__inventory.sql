-- Text and JSON columns hold redacted copies, in PuppetDB's form. An `original` is encrypted, and
-- begins with its key's id. A `digest` is keyed, and taken of the original. A `hash` is the one
-- that PuppetDB's API shows. `produced_at` is PuppetDB's producer_timestamp.

-- One narrow row of status. Every run updates it in place, so only its keys are indexed.
CREATE TABLE node (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  certname text NOT NULL UNIQUE,
  deactivated timestamptz,
  expired timestamptz,
  expires_facts boolean NOT NULL DEFAULT true,
  expires_facts_updated timestamptz,

  facts_produced_at timestamptz,
  facts_received_at timestamptz,
  facts_environment text,
  facts_producer text,
  facts_hash bytea,
  stable_facts_digest bytea,

  catalog_produced_at timestamptz,
  catalog_received_at timestamptz,
  catalog_environment text,
  catalog_producer text,
  catalog_version text,
  catalog_uuid uuid,
  catalog_transaction_uuid uuid,
  catalog_code_id text,
  catalog_job_id text,
  catalog_hash bytea,
  catalog_digest bytea,
  catalog_resource_count integer,
  catalog_edge_set bigint,

  -- Of the latest report.
  report_produced_at timestamptz,
  report_end_time timestamptz,
  report_hash bytea,
  report_environment text,
  report_status text,
  report_noop boolean,
  report_noop_pending boolean,
  report_corrective_change boolean,
  report_job_id text,
  report_cached_catalog_status text,
  report_successes integer,
  report_failures integer,
  report_noops integer,
  report_skips integer
) WITH (fillfactor = 80);

CREATE TABLE environment (name text PRIMARY KEY);
CREATE TABLE producer (name text PRIMARY KEY);

-- A row for each top-level fact. Its value is SQL's null if it is in volatile_facts.
CREATE TABLE fact (
  node_id integer REFERENCES node ON DELETE CASCADE,
  name text,
  value jsonb,
  PRIMARY KEY (node_id, name)
);
CREATE INDEX ON fact (name, node_id);

-- jsonb loses the order that a compile can see, so facts always have an original.
CREATE TABLE stable_facts (
  node_id integer PRIMARY KEY REFERENCES node ON DELETE CASCADE,
  original bytea NOT NULL
);

-- Rewritten by every run, so two versions of a row fit on its page.
CREATE TABLE volatile_facts (
  node_id integer PRIMARY KEY REFERENCES node ON DELETE CASCADE,
  facts jsonb NOT NULL,
  original bytea NOT NULL
) WITH (fillfactor = 50, toast_tuple_target = 4000);

CREATE TABLE package (
  node_id integer NOT NULL REFERENCES node ON DELETE CASCADE,
  name text NOT NULL,
  version text NOT NULL,
  provider text NOT NULL
);
CREATE INDEX ON package (node_id);
CREATE INDEX ON package USING hash (name);

-- Nodes share equal resources. A hash index takes a title of any length.
CREATE TABLE resource (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  digest bytea NOT NULL UNIQUE,
  hash bytea NOT NULL,
  type text NOT NULL,
  title text NOT NULL,
  exported boolean NOT NULL,
  tags text[] NOT NULL,
  file text,
  line integer,
  parameters jsonb NOT NULL
);
CREATE INDEX ON resource (type);
CREATE INDEX ON resource USING hash (title);

-- Written under the node's lock and swept by retention, which spares two foreign key checks a row.
CREATE TABLE catalog_resource (
  resource_id bigint,
  node_id integer,
  PRIMARY KEY (node_id, resource_id)
);
CREATE INDEX ON catalog_resource (resource_id, node_id);

-- An array of {source_type, source_title, target_type, target_title, relationship}.
CREATE TABLE edge_set (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  digest bytea NOT NULL UNIQUE,
  edges jsonb NOT NULL
);

-- A node's exported resources of one type, with their real values, for collectors.
CREATE TABLE export (
  type text,
  node_id integer REFERENCES node ON DELETE CASCADE,
  digest bytea NOT NULL,
  original bytea NOT NULL,
  PRIMARY KEY (type, node_id)
);
CREATE INDEX ON export (node_id);

-- The inputs are an array of [type, name].
CREATE TABLE catalog_inputs (
  node_id integer PRIMARY KEY REFERENCES node ON DELETE CASCADE,
  produced_at timestamptz NOT NULL,
  catalog_uuid uuid,
  inputs jsonb NOT NULL
);

-- The tables below have a partition for each day in UTC, which retention drops whole.

-- A report's logs and metrics are its report_text, with its numbers put back in.
CREATE TABLE report (
  produced_at timestamptz NOT NULL,
  received_at timestamptz NOT NULL,
  start_time timestamptz NOT NULL,
  end_time timestamptz NOT NULL,
  node_id integer NOT NULL,
  event_count integer NOT NULL,
  report_format smallint NOT NULL,
  noop boolean,
  noop_pending boolean,
  corrective_change boolean,
  transaction_uuid uuid,
  catalog_uuid uuid,
  text_key uuid NOT NULL,
  hash bytea NOT NULL,
  type text NOT NULL,
  environment text NOT NULL,
  status text,
  puppet_version text NOT NULL,
  configuration_version text NOT NULL,
  producer text,
  code_id text,
  job_id text,
  cached_catalog_status text,
  numbers bytea NOT NULL
) PARTITION BY RANGE (produced_at);
CREATE INDEX ON report USING hash (hash);
CREATE INDEX ON report (node_id);
CREATE INDEX ON report (end_time);

-- `day` is the start of the report's day.
CREATE TABLE report_text (
  day timestamptz,
  key uuid,
  template bytea NOT NULL,
  PRIMARY KEY (key, day)
) PARTITION BY RANGE (day);

-- Summed over the shards, which are there so that reports do not queue for one row.
CREATE TABLE report_count (
  day timestamptz NOT NULL,
  shard smallint NOT NULL,
  environment text NOT NULL,
  type text NOT NULL,
  status text,
  noop boolean,
  noop_pending boolean,
  reports integer NOT NULL,
  UNIQUE NULLS NOT DISTINCT (day, shard, environment, type, status, noop, noop_pending)
) PARTITION BY RANGE (day);

-- `produced_at` is the report's.
CREATE TABLE event (
  produced_at timestamptz NOT NULL,
  timestamp timestamptz NOT NULL,
  node_id integer NOT NULL,
  line integer,
  corrective_change boolean,
  report_hash bytea NOT NULL,
  status text NOT NULL,
  resource_type text NOT NULL,
  resource_title text NOT NULL,
  property text,
  name text,
  old_value jsonb NOT NULL,
  new_value jsonb NOT NULL,
  message text,
  file text,
  containment_path text[],
  containing_class text
) PARTITION BY RANGE (produced_at);
CREATE INDEX ON event (report_hash);
CREATE INDEX ON event (node_id);
CREATE INDEX ON event (timestamp);

-- A value is SQL's null where the node lacked the fact. A node's first facts are no change.
CREATE TABLE fact_change (
  changed_at timestamptz NOT NULL,
  node_id integer NOT NULL,
  name text NOT NULL,
  old_value jsonb,
  new_value jsonb
) PARTITION BY RANGE (changed_at);
CREATE INDEX ON fact_change (node_id);

-- The arrays hold ids of resources. A changed resource is in both, under two ids.
CREATE TABLE catalog_change (
  changed_at timestamptz NOT NULL,
  node_id integer NOT NULL,
  catalog_uuid uuid,
  version text NOT NULL,
  added bigint[] NOT NULL,
  removed bigint[] NOT NULL
) PARTITION BY RANGE (changed_at);
CREATE INDEX ON catalog_change (node_id);
