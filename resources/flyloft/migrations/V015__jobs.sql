CREATE TABLE job_definition (
  name text PRIMARY KEY,
  version bigint NOT NULL,
  body text NOT NULL
);

-- Whatever changes a job's runs or events first locks its row here.
CREATE TABLE job (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- What nodes know it by. Unlike the id, it is not given again after a restore.
  token uuid NOT NULL UNIQUE,
  definition text NOT NULL,
  -- The definition as it was, and the real values.
  sealed bytea NOT NULL,
  -- The values as people may see them.
  shown text NOT NULL,
  started_by text NOT NULL,
  schedule text,
  concurrency integer NOT NULL,
  batch_size integer,
  batch_pause interval NOT NULL,
  max_failures integer,
  deadline interval NOT NULL,
  time_limit interval NOT NULL,
  state text NOT NULL DEFAULT 'running',
  started_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz,
  -- Counts of its runs.
  begun integer NOT NULL DEFAULT 0,
  running integer NOT NULL DEFAULT 0,
  failures integer NOT NULL DEFAULT 0,
  last_event bigint NOT NULL DEFAULT 0,
  last_move timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX job_open ON job (id) WHERE state = 'running';

-- How many more nodes may begin now.
CREATE VIEW job_room AS
SELECT id, least(concurrency - running, CASE
    WHEN batch_size IS NULL THEN concurrency
    WHEN begun % batch_size <> 0 THEN batch_size - begun % batch_size
    WHEN begun = 0 OR (running = 0 AND last_move + batch_pause <= clock_timestamp()) THEN batch_size
    ELSE 0 END) AS room
FROM job WHERE state = 'running';

-- node_id has no foreign key: a run stays on record when its node is deleted.
CREATE TABLE job_run (
  job_id bigint NOT NULL REFERENCES job ON DELETE CASCADE,
  node_id integer NOT NULL,
  certname text NOT NULL,
  state text NOT NULL DEFAULT 'waiting',
  -- The agent's process that was given the run. No other one ever is.
  claim uuid,
  cancel boolean NOT NULL DEFAULT false,
  started_at timestamptz,
  ended_at timestamptz,
  exit_code integer,
  message text NOT NULL DEFAULT '',
  -- Sealed: how much output has come, and its end that may be the start of a secret.
  output bytea,
  reported boolean NOT NULL DEFAULT false,
  PRIMARY KEY (job_id, certname)
);
CREATE INDEX job_run_open ON job_run (job_id, state, certname) WHERE state IN ('waiting', 'running');
CREATE INDEX job_run_of_node ON job_run (certname, job_id);
CREATE INDEX job_run_to_cancel ON job_run (certname) WHERE cancel AND state = 'running';

-- Numbered under the job's lock, so a reader that has seen a number has seen all before it.
CREATE TABLE job_event (
  job_id bigint NOT NULL REFERENCES job ON DELETE CASCADE,
  number bigint NOT NULL,
  node_id integer NOT NULL,
  certname text NOT NULL,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  kind text NOT NULL,
  text text NOT NULL,
  PRIMARY KEY (job_id, number)
);

CREATE TABLE job_agent (
  certname text NOT NULL,
  server text NOT NULL,
  connected_at timestamptz NOT NULL DEFAULT now(),
  left_at timestamptz,
  PRIMARY KEY (certname, server)
);

-- A server that was killed leaves its rows behind.
CREATE VIEW job_agent_online AS
SELECT job_agent.* FROM job_agent JOIN server ON server.name = job_agent.server
WHERE left_at IS NULL AND NOT server.stopped AND server.seen_at > now() - interval '30 seconds';

-- An agent that has lost its server takes a while to come back.
CREATE VIEW job_agent_lately AS
SELECT certname FROM job_agent JOIN server ON server.name = job_agent.server
WHERE coalesce(left_at, server.seen_at) > now() - interval '3 minutes';

CREATE TABLE job_schedule (
  name text PRIMARY KEY,
  definition text NOT NULL REFERENCES job_definition,
  cron text,
  zone text NOT NULL,
  -- Whose grants apply when it fires; null for the command line.
  owner text REFERENCES account (name) ON DELETE CASCADE,
  sealed bytea NOT NULL,
  next_at timestamptz,
  last_at timestamptz,
  last_job bigint REFERENCES job ON DELETE SET NULL,
  last_problem text NOT NULL DEFAULT ''
);
