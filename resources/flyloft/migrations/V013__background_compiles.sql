-- How a node's catalog was last asked for, so that it can be compiled without the agent.
CREATE TABLE last_request (
  node_id integer REFERENCES node ON DELETE CASCADE,
  environment text,
  -- The name on the asker's certificate, which is nearly always the node's.
  client text,
  compiled_at timestamptz NOT NULL,
  -- The certificate and the request's options, encrypted.
  asker bytea NOT NULL,
  PRIMARY KEY (node_id, environment, client)
);
