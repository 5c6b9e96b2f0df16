-- Puppet Enterprise's clients name a role in free text.
ALTER TABLE team ADD COLUMN display_name text UNIQUE;

CREATE TABLE allow_list (
  name text PRIMARY KEY,
  serial_number bigint NOT NULL DEFAULT 1,
  last_edited timestamptz NOT NULL DEFAULT now()
);
INSERT INTO allow_list (name) VALUES ('ca'), ('classifier'), ('puppetdb');

-- A certificate has those of `permissions` that the user who listed it still has. One that the
-- command line listed has no user, and has them all.
CREATE TABLE allow_list_entry (
  certname text COLLATE "C",
  list text REFERENCES allow_list,
  account_id bigint REFERENCES account ON DELETE CASCADE,
  permissions text[] NOT NULL,
  PRIMARY KEY (certname, list)
);

-- Environments that a client of the classifier API has announced ahead of their code.
CREATE TABLE announced_environment (name text COLLATE "C" PRIMARY KEY);
