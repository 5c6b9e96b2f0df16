-- One row for each transaction. `version` is that of the topic `hiera`. After a restore a version
-- may come again with other data, which `id` tells apart.
CREATE TABLE hiera_change (
  version bigint PRIMARY KEY,
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  made_at timestamptz NOT NULL DEFAULT now(),
  author text NOT NULL,
  message text NOT NULL
);

-- What a level, a key or a value was from `version` until `replaced_in`: the data, its history and
-- the servers' change log in one. `body` is JSON kept as text, as jsonb would sort hashes and
-- respell numbers. A sensitive value is in `sealed` instead, and a removal has neither.
CREATE TABLE hiera_revision (
  kind text NOT NULL CHECK (kind IN ('level', 'key', 'value')),
  key text COLLATE "C" NOT NULL,
  level text COLLATE "C" NOT NULL,
  version bigint NOT NULL REFERENCES hiera_change,
  replaced_in bigint,
  body text,
  sealed bytea,
  PRIMARY KEY (key, level, kind, version),
  CHECK (body IS NULL OR sealed IS NULL)
);
CREATE UNIQUE INDEX ON hiera_revision (key, level, kind) WHERE replaced_in IS NULL;
CREATE INDEX ON hiera_revision (version);

INSERT INTO hiera_change (version, author, message) VALUES (0, 'flyloft', 'A new install');
INSERT INTO hiera_revision (kind, key, level, version, body)
VALUES ('level', '', 'common', 0, '{"priority":0,"description":""}');
