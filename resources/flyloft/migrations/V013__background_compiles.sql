-- How a node's catalog was last asked for, so that it can be compiled without the agent.
CREATE TABLE last_request (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  node_id integer NOT NULL REFERENCES node ON DELETE CASCADE,
  environment text NOT NULL,
  -- The name on the asker's certificate, which is nearly always the node's.
  client text NOT NULL,
  compiled_at timestamptz NOT NULL,
  -- The certificate and the request's options, encrypted.
  asker bytea NOT NULL,
  cacheable boolean NOT NULL,
  -- It may miss on every run, until a hit shows otherwise.
  restless boolean NOT NULL,
  -- How often it was pre-warmed since the run whose facts came at warmed_for.
  warmed integer NOT NULL DEFAULT 0,
  warmed_for timestamptz,
  UNIQUE (node_id, environment, client)
);

-- Those inputs of the request's latest catalog whose change can be noticed without the agent.
CREATE TABLE watched_input (
  request_id bigint REFERENCES last_request ON DELETE CASCADE,
  type text,
  -- "code", or topics of change_version.
  topics text[] NOT NULL,
  -- Keyed, and equal for equal inputs.
  digest bytea NOT NULL,
  sealed bytea NOT NULL,
  PRIMARY KEY (request_id, type)
);
ALTER TABLE watched_input ALTER sealed SET STORAGE EXTERNAL;

CREATE TABLE prewarm_job (
  request_id bigint REFERENCES last_request ON DELETE CASCADE,
  -- The code and the runtime. Only a server that has these takes the job.
  generation text,
  queued_at timestamptz NOT NULL,
  -- When the node last ran: the one that is due first goes first.
  last_run timestamptz NOT NULL,
  -- Raised when the job is queued again, so that a compile under way does not end it.
  round integer NOT NULL DEFAULT 0,
  claimed_until timestamptz,
  PRIMARY KEY (request_id, generation)
);
CREATE INDEX ON prewarm_job (generation, last_run);

-- A cached catalog that differed from a fresh compile with the same inputs.
CREATE TABLE cache_mismatch (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  node_id integer NOT NULL REFERENCES node ON DELETE CASCADE,
  environment text NOT NULL,
  server text NOT NULL,
  found_at timestamptz NOT NULL,
  -- False in observe mode.
  served boolean NOT NULL,
  resources integer NOT NULL,
  -- Redacted, and then encrypted, as it may hold what becomes a secret later.
  sealed bytea NOT NULL
);
