-- `digest` is keyed. `version` is that of the topic `secrets` when the row was added.
CREATE TABLE secret (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  version bigint NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  origin text NOT NULL CHECK (origin IN ('registered', 'imported', 'learned')),
  label text NOT NULL,
  digest bytea NOT NULL UNIQUE,
  sealed bytea NOT NULL
);
CREATE INDEX ON secret (version);

-- The nodes whose compiles used a secret.
CREATE TABLE secret_use (
  certname text,
  secret_id bigint REFERENCES secret ON DELETE CASCADE,
  PRIMARY KEY (certname, secret_id)
);
CREATE INDEX ON secret_use (secret_id);

-- Where a secret was taken out of a row, `unredacted` is an encrypted JSON object with the real
-- value of each column that differs. It is empty where those values were not kept.
DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY ARRAY['node', 'fact', 'volatile_facts', 'package', 'resource', 'edge_set',
    'catalog_inputs', 'report', 'event', 'fact_change', 'catalog_change']
  LOOP
    EXECUTE format('ALTER TABLE %I ADD unredacted bytea', name);
    EXECUTE format('CREATE INDEX ON %I ((unredacted IS NULL)) WHERE unredacted IS NOT NULL', name);
  END LOOP;
END $$;
