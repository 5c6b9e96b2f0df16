-- Why each node was last compiled, and what that compile read. A hit writes nothing here.
CREATE TABLE last_compile (
  node_id integer REFERENCES node ON DELETE CASCADE,
  environment text,
  compiled_at timestamptz NOT NULL,
  -- Whether the node's code is known to do nothing but make a catalog.
  harmless boolean NOT NULL,
  -- Both are compressed and then encrypted. A compile that fails leaves `readings` alone.
  account bytea NOT NULL,
  readings bytea,
  PRIMARY KEY (node_id, environment)
);
ALTER TABLE last_compile ALTER readings SET STORAGE EXTERNAL;

-- What each cause of compiles has cost in each hour. `cause` is redacted.
CREATE TABLE compile_cost (
  hour timestamptz,
  environment text,
  reason text,
  cause text,
  compiles bigint NOT NULL,
  millis bigint NOT NULL,
  last_node text NOT NULL,
  PRIMARY KEY (hour, environment, reason, cause)
);

CREATE TABLE impact_run (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  state text NOT NULL,
  started_by text NOT NULL,
  title text NOT NULL,
  -- What is to be tried, encrypted. It may hold secrets, and goes when the run ends.
  change bytea,
  server text,
  error text,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- The server's last sign of life.
  seen_at timestamptz NOT NULL DEFAULT now(),
  finished_at timestamptz
);

CREATE TABLE impact_node (
  run_id bigint REFERENCES impact_run ON DELETE CASCADE,
  node_id integer REFERENCES node ON DELETE CASCADE,
  environment text NOT NULL,
  outcome text NOT NULL DEFAULT 'WAITING',
  compiles integer NOT NULL DEFAULT 0,
  findings integer[] NOT NULL DEFAULT '{}',
  PRIMARY KEY (run_id, node_id)
);
CREATE INDEX ON impact_node (node_id);

-- Nodes share equal findings. Each is redacted, and encrypted as well, since a scrub skips it.
CREATE TABLE impact_finding (
  run_id bigint REFERENCES impact_run ON DELETE CASCADE,
  number integer,
  sealed bytea NOT NULL,
  PRIMARY KEY (run_id, number)
);
