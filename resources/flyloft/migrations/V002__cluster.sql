CREATE TABLE server (
  name text PRIMARY KEY,
  version text NOT NULL,
  file_key_id text NOT NULL,
  started_at timestamptz NOT NULL,
  seen_at timestamptz NOT NULL,
  stopped boolean NOT NULL
);

-- One row for each kind of shared input. A missing row is version 0.
CREATE TABLE change_version (
  topic text PRIMARY KEY,
  version bigint NOT NULL
);

-- The server that does the work holds its row's lock meanwhile.
CREATE TABLE scheduled_work (
  name text PRIMARY KEY,
  finished_at timestamptz
);
