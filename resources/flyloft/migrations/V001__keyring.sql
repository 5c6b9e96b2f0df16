-- The keys that Flyloft works with, each encrypted under the key file, which is kept outside.
CREATE TABLE keyring (
  name text PRIMARY KEY,
  sealed bytea NOT NULL
);
