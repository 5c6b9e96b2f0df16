CREATE TABLE deploy (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- What the deploy API knows it by.
  token uuid NOT NULL UNIQUE,
  started_by text NOT NULL,
  via text NOT NULL,
  -- The digest of the webhook's payload that asked for it.
  delivery text,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX deploy_of_delivery ON deploy (delivery) WHERE delivery IS NOT NULL;

-- One environment of a deploy. The cluster works on the first that has not finished.
CREATE TABLE deploy_step (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  deploy_id bigint NOT NULL REFERENCES deploy ON DELETE CASCADE,
  environment text NOT NULL,
  action text NOT NULL,
  asked_commit text,
  state text NOT NULL DEFAULT 'queued',
  -- Both stay null for a removal.
  branch text,
  commit text,
  -- The commit of each Git module, by its path, as the first build found them.
  modules jsonb,
  error text NOT NULL DEFAULT '',
  started_at timestamptz,
  finished_at timestamptz,
  UNIQUE (deploy_id, environment)
);
CREATE INDEX deploy_step_open ON deploy_step (deploy_id, id) WHERE finished_at IS NULL;

CREATE TABLE deploy_build (
  step_id bigint NOT NULL REFERENCES deploy_step ON DELETE CASCADE,
  server text NOT NULL,
  exit_code integer,
  -- Empty if it succeeded.
  error text NOT NULL,
  output text NOT NULL,
  output_truncated boolean NOT NULL,
  started_at timestamptz NOT NULL,
  finished_at timestamptz NOT NULL,
  PRIMARY KEY (step_id, server)
);

-- The servers on which deploys are switched on.
CREATE TABLE deploy_server (
  name text PRIMARY KEY REFERENCES server ON DELETE CASCADE,
  r10k_version text
);

CREATE VIEW deploy_server_up AS
SELECT name FROM deploy_server JOIN server USING (name)
WHERE NOT stopped AND seen_at > now() - interval '30 seconds';

-- What every server is to serve. It outlives the history, so it repeats its step's fields. A removed
-- environment stays, with no commit: a server never removes code for want of a row.
CREATE TABLE code_environment (
  name text PRIMARY KEY,
  step_id bigint NOT NULL,
  deploy_id bigint NOT NULL,
  branch text,
  commit text,
  modules jsonb,
  changed_at timestamptz NOT NULL DEFAULT now()
);

-- What each server does serve, as it found when it last worked towards step_id.
CREATE TABLE code_served (
  server text NOT NULL REFERENCES deploy_server ON DELETE CASCADE,
  environment text NOT NULL REFERENCES code_environment ON DELETE CASCADE,
  step_id bigint NOT NULL,
  reached boolean NOT NULL,
  commit text,
  error text NOT NULL,
  PRIMARY KEY (server, environment)
);
