-- Any row may be deleted at any time: the next run compiles.
CREATE TABLE cached_catalog (
  certname text NOT NULL,
  -- What was asked: by whom, for which environment, in which format.
  question text NOT NULL,
  -- The content of the code, and the versions of tracer, Puppet and JRuby.
  generation text NOT NULL,
  environment text NOT NULL,
  stored_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL,
  -- The trace and the catalog, compressed and then encrypted.
  sealed bytea NOT NULL,
  PRIMARY KEY (certname, question, generation)
);
ALTER TABLE cached_catalog ALTER sealed SET STORAGE EXTERNAL;
CREATE INDEX ON cached_catalog (expires_at);
