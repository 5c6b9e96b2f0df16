-- A user's named address in the console.
CREATE TABLE saved_view (
  account_id bigint REFERENCES account ON DELETE CASCADE,
  name text,
  address text NOT NULL,
  PRIMARY KEY (account_id, name)
);

-- How all servers answered agents' requests for catalogs in each hour.
CREATE TABLE cache_count (
  hour timestamptz PRIMARY KEY,
  hits bigint NOT NULL,
  compiles bigint NOT NULL
);
