-- The source of every `version` that is an ETag, so that none returns with a reused name.
CREATE SEQUENCE revision;

-- `subject` is the user's lasting id at the source, and `groups` what the source last said.
CREATE TABLE account (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text COLLATE "C" NOT NULL UNIQUE,
  source text NOT NULL DEFAULT 'local',
  subject text,
  groups text[] NOT NULL DEFAULT '{}',
  display_name text,
  email text,
  certname text UNIQUE,
  password_hash text,
  disabled boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL DEFAULT now(),
  signed_in_at timestamptz,
  version bigint NOT NULL DEFAULT nextval('revision'),
  UNIQUE (source, subject)
);

CREATE TABLE team (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text COLLATE "C" NOT NULL UNIQUE,
  description text NOT NULL DEFAULT '',
  groups text[] NOT NULL DEFAULT '{}',
  version bigint NOT NULL DEFAULT nextval('revision')
);

CREATE TABLE team_member (
  team_id bigint REFERENCES team ON DELETE CASCADE,
  account_id bigint REFERENCES account ON DELETE CASCADE,
  PRIMARY KEY (account_id, team_id)
);

CREATE VIEW membership AS
  SELECT team_id, account_id FROM team_member
  UNION SELECT team.id, account.id FROM team JOIN account ON team.groups && account.groups;

-- The permission '*' is every permission, those of later releases too.
CREATE TABLE team_grant (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  team_id bigint NOT NULL REFERENCES team ON DELETE CASCADE,
  permission text NOT NULL,
  rule jsonb,
  object text
);
CREATE INDEX ON team_grant (team_id);

WITH admins AS (
  INSERT INTO team (name, description) VALUES ('admins', 'May do everything.') RETURNING id)
INSERT INTO team_grant (team_id, permission) SELECT id, '*' FROM admins;

-- `hash` is the SHA-256 of 256 random bits. Without `permissions` a token has all of its user's.
CREATE TABLE token (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  account_id bigint NOT NULL REFERENCES account ON DELETE CASCADE,
  hash bytea NOT NULL UNIQUE,
  label text NOT NULL,
  session boolean NOT NULL,
  permissions text[],
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz NOT NULL,
  used_at timestamptz
);
CREATE INDEX ON token (account_id);

-- Names, not references: an entry outlives what it speaks of.
CREATE TABLE audit (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  actor text NOT NULL,
  via text NOT NULL,
  address text NOT NULL,
  action text NOT NULL,
  object text NOT NULL,
  details jsonb NOT NULL
);
CREATE INDEX ON audit (actor, id);
CREATE INDEX ON audit USING hash (object);
CREATE INDEX ON audit (at);
