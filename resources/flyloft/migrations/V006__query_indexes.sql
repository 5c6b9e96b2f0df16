-- Puppetboard finds a report by `hash = ID or configuration_version = ID`. Only versions as long
-- as a hash are indexed, so most sites write nothing here.
CREATE INDEX ON report (configuration_version) WHERE length(configuration_version) = 40;

-- The rare events, such as audits, that a node's row does not count.
CREATE INDEX ON event (report_hash) WHERE status NOT IN ('success', 'failure', 'noop', 'skipped');
