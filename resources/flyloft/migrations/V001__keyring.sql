-- The keys that Flyloft works with, each encrypted under the key file, which is kept outside.
-- While that file is being rotated there is a copy for the old one and for the new one.
CREATE TABLE keyring (
  file_key_id text,
  name text,
  sealed bytea NOT NULL,
  PRIMARY KEY (file_key_id, name)
);
