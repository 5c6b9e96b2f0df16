"""Every public call of pypuppetdb."""
import json
import unittest

from pypuppetdb.errors import DoesNotComputeError
from pypuppetdb.QueryBuilder import (AndOperator, EqualsOperator, GreaterOperator, InOperator, NotOperator,
                                     RegexArrayOperator)
from pypuppetdb.utils import json_to_datetime
from requests import HTTPError

import estate
from estate import DB, ENV, IN_ENV, RETIRED, SILENT, WEB

db = estate.load()


def in_env(clause):
    query = AndOperator()
    query.add([EqualsOperator("environment", ENV), clause])
    return query


class Queries(unittest.TestCase):
    def test_nodes(self):
        query = EqualsOperator("facts_environment", ENV)
        nodes = {node.name: node for node in db.nodes(query=query, with_status=True)}
        self.assertEqual({name: node.status for name, node in nodes.items()},
                         {WEB: "changed", DB: "failed", SILENT: "unreported"})
        self.assertEqual(nodes[DB].events["failures"], 1)

    def test_one_node(self):
        node = db.node(WEB)
        self.assertCountEqual([fact.name for fact in node.facts()], ["role", "cores", "os", "trusted"])
        self.assertEqual(node.fact("os").value["release"], {"major": "12"})
        self.assertCountEqual([each.name for each in node.resources()], ["Profile::Web", "/etc/motd"])
        self.assertEqual([each.name for each in node.resources("file")], ["/etc/motd"])
        self.assertEqual(node.resource("class", "Profile::Web").sourceline, 3)
        self.assertCountEqual([report.status for report in node.reports()], ["changed", "unchanged"])

    def test_inactive_and_unknown_nodes(self):
        self.assertEqual(db.node(RETIRED).deactivated, json_to_datetime(estate.ago(minutes=1)))
        with self.assertRaises(HTTPError) as refusal:
            db.node("unknown.test")
        self.assertEqual(refusal.exception.response.status_code, 404)

    def test_paging(self):
        order = json.dumps([{"field": "certname", "order": "desc"}])
        page = db.facts("role", query=IN_ENV, order_by=order, limit=1, offset=1, include_total=True)
        self.assertEqual([fact.node for fact in page], [SILENT])
        self.assertEqual(db.total, 3)

    def test_facts(self):
        self.assertCountEqual([fact.node for fact in db.facts("role", "web", query=IN_ENV)], [WEB, SILENT])
        self.assertIn("cores", db.fact_names())
        self.assertIn(["os", "release", "major"], [row["path"] for row in db.fact_paths()])
        leaves = db.fact_contents(query=in_env(RegexArrayOperator("path", ["os", "fam.*"])))
        self.assertEqual([leaf["value"] for leaf in leaves], ["Debian"] * 3)
        [factset] = db.factsets(query=EqualsOperator("certname", DB))
        self.assertIn({"name": "cores", "value": 8}, factset["facts"]["data"])

    def test_inventory(self):
        [node] = db.inventory(query=in_env(GreaterOperator("facts.cores", 4)))
        self.assertEqual((node.node, node.facts["role"], node.trusted), (DB, "db", {"certname": DB}))

    def test_catalogs(self):
        [edge] = db.catalog(DB).get_edges()
        self.assertEqual((edge.source.name, edge.relationship, edge.target.name),
                         ("Profile::Db", "contains", "/etc/motd"))
        self.assertCountEqual([catalog.node for catalog in db.catalogs(query=IN_ENV)], [WEB, DB, SILENT])

    def test_edges(self):
        # edges() fails in pypuppetdb itself on the first row, so this is the request that it makes.
        [edge] = db._query("edges", query=EqualsOperator("certname", DB))
        self.assertEqual((edge["source_title"], edge["target_title"]), ("Profile::Db", "/etc/motd"))

    def test_reports_and_events(self):
        [report] = db.node(DB).reports()
        self.assertEqual(report.hash_, db.node(DB).latest_report_hash)
        self.assertEqual(report.metrics, [{"category": "resources", "name": "total", "value": 2}])
        self.assertEqual([log["message"] for log in report.logs], ["Applied catalog"])
        [event] = report.events()
        self.assertEqual((event.failed, event.item["class"], event.item["new"]), (True, "Profile::Motd", "0644"))

    def test_event_counts(self):
        [count] = db.event_counts("certname", query=IN_ENV, count_filter=json.dumps([">", "failures", 0]))
        self.assertEqual(count["subject"], {"title": DB})
        [total] = db.aggregate_event_counts("certname", query=IN_ENV, count_by="certname")
        self.assertEqual((total["successes"], total["failures"], total["total"]), (1, 1, 2))

    def test_a_built_query_by_post(self):
        named = InOperator("certname")
        named.add_array([WEB])
        others = NotOperator()
        others.add(named)
        found = db.facts("role", query=in_env(others), request_method="POST")
        self.assertCountEqual([fact.node for fact in found], [DB, SILENT])

    def test_meta(self):
        self.assertIn({"name": ENV}, db.environments())
        self.assertRegex(db.current_version(), r"^[78]\.\d+\.\d+")
        self.assertEqual(db.status()["state"], "running")
        # server_time() fails in pypuppetdb itself, after this request.
        self.assertGreaterEqual(json_to_datetime(db._query("server-time")["server_time"]),
                                json_to_datetime(estate.ago()))


class UnlikePuppetDb(unittest.TestCase):
    def test_a_title_with_slashes(self):
        # pypuppetdb leaves them unescaped, and PuppetDB then redirects for ever.
        self.assertEqual(db.node(WEB).resource("file", "/etc/motd").parameters, {"mode": "0644"})


class Metrics(unittest.TestCase):
    def test_both_versions(self):
        name = "puppetlabs.puppetdb.population:name=num-nodes"
        expected = {"Value": len(list(db.nodes()))}
        self.assertEqual(db.metric(name), expected)
        self.assertEqual(db.metric(name, version="v1"), expected)

    def test_an_unknown_name(self):
        with self.assertRaises(DoesNotComputeError):
            db.metric('puppetlabs.puppetdb.http:name="/pdb/query.200"')
