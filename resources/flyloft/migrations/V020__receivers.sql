-- Receivers share this queue. An entry that one of them has failed on waits behind the fresh ones.
ALTER TABLE forwarding_queue
  ADD attempts integer NOT NULL DEFAULT 0,
  ADD retry_at timestamptz;
CREATE INDEX ON forwarding_queue (destination, attempts, id);

-- How each receiver of reports or events is doing. Its settings are in the servers' configuration.
CREATE TABLE receiver (
  name text PRIMARY KEY,
  -- Without the path, which may be a secret.
  origin text NOT NULL,
  takes text[] NOT NULL,
  -- Null if the server that started last does not have it.
  added_at timestamptz,
  sent bigint NOT NULL DEFAULT 0,
  refused bigint NOT NULL DEFAULT 0,
  dropped bigint NOT NULL DEFAULT 0,
  last_sent_at timestamptz,
  last_failed_at timestamptz,
  last_failure text
);

-- What a receiver has been told of, for as long as it stays true.
CREATE TABLE announcement (
  receiver text REFERENCES receiver ON DELETE CASCADE,
  event text,
  key text,
  PRIMARY KEY (receiver, event, key)
);
