-- Text columns hold redacted copies, and a `digest` is keyed. Nodes are named by certname, as
-- results may come for a node that the inventory does not have.

-- Nodes share equal findings and equal sets of them. `used_at` is renewed at most once a day, so
-- what has outlasted the retention by some days is in no scan.
CREATE TABLE compliance_finding (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  digest bytea NOT NULL UNIQUE,
  used_at timestamptz NOT NULL DEFAULT now(),
  control text NOT NULL,
  status text NOT NULL,
  severity text NOT NULL,
  message text NOT NULL,
  remediation text NOT NULL,
  unredacted bytea
);
CREATE INDEX ON compliance_finding USING hash (control);

-- The first `controls` findings are the worst of each control. Each finding's part is its place in
-- a scan's benchmarks and profiles, which stay out of the set because they may name the host.
CREATE TABLE compliance_set (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  digest bytea NOT NULL UNIQUE,
  used_at timestamptz NOT NULL DEFAULT now(),
  controls integer NOT NULL,
  findings bigint[] NOT NULL,
  parts integer[] NOT NULL
);

-- A scan holds from `scanned_at` until the node's next one by that scanner.
CREATE TABLE compliance_scan (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  set_id bigint NOT NULL,
  scanned_at timestamptz NOT NULL,
  superseded_at timestamptz,
  received_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  passed integer NOT NULL,
  failed integer NOT NULL,
  warned integer NOT NULL,
  errors integer NOT NULL,
  not_applicable integer NOT NULL,
  -- Of the failed results.
  high integer NOT NULL,
  medium integer NOT NULL,
  low integer NOT NULL,
  certname text NOT NULL,
  scanner text NOT NULL,
  scanner_version text NOT NULL,
  benchmarks text[] NOT NULL,
  profiles text[] NOT NULL,
  unredacted bytea
);
CREATE INDEX ON compliance_scan (certname, scanner, scanned_at);
CREATE UNIQUE INDEX compliance_scan_latest ON compliance_scan (certname, scanner)
  WHERE superseded_at IS NULL;
CREATE INDEX ON compliance_scan (scanned_at);

CREATE TABLE patch_result (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  received_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  job_id bigint,
  failed boolean NOT NULL,
  rebooting boolean NOT NULL,
  reboot text NOT NULL,
  certname text NOT NULL,
  applied text NOT NULL,
  message text NOT NULL,
  packages jsonb NOT NULL,
  unredacted bytea
);
CREATE INDEX ON patch_result (certname);
CREATE INDEX ON patch_result (received_at);

-- What a node's patching fact said when it was last looked at on that day, in UTC.
CREATE TABLE patch_day (
  day date,
  node_id integer REFERENCES node ON DELETE CASCADE,
  available integer,
  security integer,
  state text NOT NULL,
  reboot text NOT NULL,
  PRIMARY KEY (node_id, day)
);
CREATE INDEX ON patch_day (day);

-- A task's result is read from its node's part of the log.
CREATE INDEX job_event_stdout ON job_event (job_id, node_id) WHERE kind = 'stdout';

CREATE FUNCTION forget_results() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  DELETE FROM compliance_scan WHERE certname = OLD.certname;
  DELETE FROM patch_result WHERE certname = OLD.certname;
  RETURN NULL;
END $$;

CREATE TRIGGER forget_results AFTER DELETE ON node FOR EACH ROW EXECUTE FUNCTION forget_results();
