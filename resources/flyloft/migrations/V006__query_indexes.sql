-- Puppetboard finds a report by `hash = ID or configuration_version = ID`. Only versions as long
-- as a hash are indexed, so most sites write nothing here.
CREATE INDEX ON report (configuration_version) WHERE length(configuration_version) = 40;

-- For the names of facts, which leave out those that hold nothing.
CREATE INDEX ON fact (name) WHERE value IS NULL OR value <> '{}' AND value <> '[]';

-- The rare events, such as audits, that a node's row does not count.
CREATE INDEX ON event (report_hash) WHERE status NOT IN ('success', 'failure', 'noop', 'skipped');

-- Counts nodes without reading them. Summed over the shards, as report_count is.
CREATE TABLE node_count (
  shard smallint NOT NULL,
  active boolean NOT NULL,
  has_catalog boolean NOT NULL,
  catalog_environment text,
  nodes integer NOT NULL,
  UNIQUE NULLS NOT DISTINCT (shard, active, has_catalog, catalog_environment)
);

-- It runs at the commit, and locks the whole shard first, so that two nodes cannot deadlock.
CREATE FUNCTION count_node() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(CAST(TG_RELID AS integer), coalesce(NEW.id, OLD.id) % 8);
  IF TG_OP <> 'INSERT' THEN
    UPDATE node_count SET nodes = nodes - 1
    WHERE shard = OLD.id % 8 AND active = (OLD.deactivated IS NULL AND OLD.expired IS NULL)
      AND has_catalog = (OLD.catalog_received_at IS NOT NULL)
      AND catalog_environment IS NOT DISTINCT FROM OLD.catalog_environment;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO node_count
    VALUES (NEW.id % 8, NEW.deactivated IS NULL AND NEW.expired IS NULL,
      NEW.catalog_received_at IS NOT NULL, NEW.catalog_environment, 1)
    ON CONFLICT (shard, active, has_catalog, catalog_environment)
    DO UPDATE SET nodes = node_count.nodes + 1;
  END IF;
  RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER count_added AFTER INSERT OR DELETE ON node INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION count_node();

-- An ordinary run does not meet the condition.
CREATE CONSTRAINT TRIGGER count_state AFTER UPDATE OF deactivated, expired, catalog_environment
ON node INITIALLY DEFERRED FOR EACH ROW
WHEN (OLD.catalog_environment IS DISTINCT FROM NEW.catalog_environment
  OR (OLD.catalog_received_at IS NULL) <> (NEW.catalog_received_at IS NULL)
  OR (coalesce(OLD.deactivated, OLD.expired) IS NULL)
    <> (coalesce(NEW.deactivated, NEW.expired) IS NULL))
EXECUTE FUNCTION count_node();
