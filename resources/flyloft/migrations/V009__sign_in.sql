-- `missing`: the user's source no longer has or admits them. `groups` count until `groups_until`.
ALTER TABLE account
  ADD missing boolean NOT NULL DEFAULT false,
  ADD groups_until timestamptz NOT NULL DEFAULT 'infinity';

CREATE OR REPLACE VIEW membership AS
  SELECT team_id, account_id FROM team_member
  UNION SELECT team.id, account.id FROM team JOIN account
    ON team.groups && account.groups AND account.groups_until > now();

-- What strangers have done lately. Unlogged, so that they cannot make Postgres wait for the disk.
CREATE UNLOGGED TABLE tally (
  key text COLLATE "C" PRIMARY KEY,
  count bigint NOT NULL,
  ends_at timestamptz NOT NULL
);

-- Where a user has given the right password. Guesses from elsewhere do not lock them out there.
CREATE TABLE familiar_network (
  account_id bigint REFERENCES account ON DELETE CASCADE,
  network text,
  ends_at timestamptz NOT NULL,
  PRIMARY KEY (account_id, network)
);

-- The OAuth states that have come back, for as long as they would otherwise be good.
CREATE TABLE used_state (
  state text PRIMARY KEY,
  ends_at timestamptz NOT NULL
);
