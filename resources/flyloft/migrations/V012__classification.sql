-- A `revision` is the version of the table's topic at which the row was written, so a server reads
-- only what it lacks. All that is `sealed` is encrypted JSON, as any value may be a secret.

-- The root has a row only once it has been edited.
CREATE TABLE node_group (
  id uuid PRIMARY KEY,
  revision bigint NOT NULL,
  sealed bytea NOT NULL
);

-- A node's external data, or the ENC's last answer for it. The node need not have run yet.
-- A removed one keeps its row, with nothing in it, for the other servers to see.
CREATE TABLE node_document (
  kind text,
  certname text,
  revision bigint NOT NULL,
  sealed bytea,
  PRIMARY KEY (kind, certname)
);
CREATE INDEX ON node_document (kind, revision);
