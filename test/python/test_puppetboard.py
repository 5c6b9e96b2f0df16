"""The requests of each page of Puppetboard 7, made through pypuppetdb as it makes them."""
import json
import unittest
from datetime import timedelta

from requests import HTTPError

import estate
from estate import DB, ENV, IN_ENV, NOW, SILENT, WEB

db = estate.load()
COUNT = ["function", "count"]
OF_CATALOG = ["=", "catalog_environment", ENV]
OF_ENV = json.loads(IN_ENV)


def all_of(*clauses):
    return json.dumps(["and", *clauses])


def order(field, direction):
    return json.dumps([{"field": field, "order": direction}])


def statuses(*clauses, **options):
    return {node.name: node.status for node in db.nodes(query=all_of(*clauses), with_status=True, **options)}


class Pages(unittest.TestCase):
    def test_every_page(self):
        self.assertGreaterEqual([int(part) for part in db.current_version().split("-")[0].split(".")], [5, 2, 0])
        self.assertIn(ENV, [environment["name"] for environment in db.environments()])

    def test_overview_and_radiator(self):
        self.assertEqual(db._query("nodes", query=json.dumps(["extract", [COUNT], ["and", OF_CATALOG]])),
                         [{"count": 3}])
        self.assertEqual(db._query("resources", query=json.dumps(["extract", [COUNT], OF_ENV])), [{"count": 6}])
        for numbers in True, False:
            self.assertEqual(statuses(OF_CATALOG, with_event_numbers=numbers),
                             {WEB: "changed", DB: "failed", SILENT: "unreported"})

    def test_daily_chart(self):
        def week(*clauses):
            for back in range(8):
                day = (NOW - timedelta(days=back)).replace(hour=0, minute=0, second=0)
                during = ["and", [">=", "producer_timestamp", day.isoformat() + "+00:00"],
                          ["<", "producer_timestamp", (day + timedelta(days=1)).isoformat() + "+00:00"], *clauses]
                query = ["extract", [COUNT, "status"], during, ["group_by", "status"]]
                yield from ((row["status"], row["count"]) for row in db._query("reports", query=json.dumps(query)))

        self.assertCountEqual(week(OF_ENV), [("changed", 1), ("unchanged", 1), ("failed", 1)])
        self.assertCountEqual(week(["=", "certname", DB], OF_ENV), [("failed", 1)])

    def test_nodes_and_node(self):
        self.assertEqual(statuses(OF_CATALOG, ["=", "latest_report_status", "changed"]), {WEB: "changed"})
        silent = ["or", ["null?", "report_timestamp", True],
                  ["<=", "report_timestamp", (NOW - timedelta(hours=2)).isoformat()]]
        self.assertEqual(statuses(OF_CATALOG, silent), {SILENT: "unreported"})
        self.assertEqual(db.node(WEB).catalog_environment, ENV)

    def test_failures(self):
        [node] = db.nodes(query=all_of(["=", "latest_report_status", "failed"], OF_CATALOG), with_status=True)
        [report] = db.reports(query=all_of(["=", "hash", node.latest_report_hash]))
        self.assertEqual((report.node, report.logs[0]["source"]), (DB, "Puppet"))

    def test_reports(self):
        search = ["or", *(["~", field, "^(web|db)"] for field in ("certname", "puppet_version", "configuration_version"))]
        dates = ["and", [">=", "end_time", estate.ago(days=2)], ["<=", "end_time", estate.ago()]]
        kinds = ["or", ["and", ["=", "status", "failed"], ["=", "noop", False]],
                 ["and", ["=", "status", "unchanged"], ["=", "noop", False]],
                 ["and", ["=", "noop", True], ["=", "noop_pending", False]]]
        firsts = {"end_time": [DB], "status": [WEB], "certname": [WEB], "configuration_version": [WEB],
                  "puppet_version": [WEB, DB]}
        for field, first in firsts.items():
            [report] = db.reports(query=all_of(OF_ENV, search, dates, kinds), order_by=order(field, "desc"),
                                  include_total=True, limit=1, offset=0)
            self.assertIn(report.node, first, field)
            self.assertEqual((db.total, report.metrics[0]["value"]), (2, 2))

    def test_report(self):
        for given in db.node(WEB).latest_report_hash, "v-changed":
            by_id = ["or", ["=", "hash", given], ["=", "configuration_version", given]]
            [report] = db.reports(query=all_of(OF_ENV, ["=", "certname", WEB], by_id))
            self.assertEqual([event.status for event in report.events()], ["success"])

    def test_facts_and_fact(self):
        self.assertLessEqual({"cores", "os", "role"}, set(db.fact_names()))
        self.assertEqual(len(list(db.facts(query=all_of(OF_ENV)))), 12)
        self.assertEqual(len(list(db.facts(query=all_of(["=", "certname", WEB], OF_ENV)))), 4)
        self.assertEqual(len(list(db.facts(query=all_of(OF_ENV, ["=", "name", "os"])))), 3)
        self.assertEqual([fact.node for fact in db.facts("cores", query=all_of(OF_ENV, ["=", "value", 8]))], [DB])

    def test_inventory(self):
        names = ["or", ["=", "name", "role"], ["=", "name", "cores"], ["=", "name", "absent"]]
        self.assertCountEqual([fact.value for fact in db.facts(query=all_of(names, OF_ENV))],
                              ["web", "web", "db", 2, 4, 8])

    def test_catalogs_and_catalog(self):
        query = all_of(OF_CATALOG, ["~", "certname", "^(web|db)"], ["null?", "catalog_timestamp", False])
        page = db.nodes(query=query, include_total=True, order_by=order("certname", "asc"), limit=1, offset=0)
        self.assertEqual([node.name for node in page], [DB])
        self.assertEqual(db.total, 2)
        self.assertEqual(db.catalog(node=WEB).get_resource("File", "/etc/motd").parameters, {"mode": "0644"})

    def test_classes_and_class(self):
        self.assertCountEqual(statuses(["=", "report_environment", ENV], ["null?", "deactivated", True]), [WEB, DB])
        [report] = db.reports(query=json.dumps(["=", "hash", db.node(DB).latest_report_hash]))
        self.assertEqual([event.item["class"] for event in report.events()], ["Profile::Motd"])
        having = ["and", ["=", "type", "Class"], ["=", "title", "Profile::Web"], OF_ENV]
        self.assertCountEqual(statuses(["in", "certname", ["from", "resources", ["extract", ["certname"], having]]]),
                              [WEB, SILENT])

    def test_query(self):
        self.assertEqual(db._query("pql", query=f'nodes[certname] {{ certname = "{DB}" }}'), [{"certname": DB}])
        with self.assertRaises(HTTPError) as refusal:
            db._query("pql", query="nodes { colour = 1 }")
        self.assertEqual(refusal.exception.response.status_code, 400)
        self.assertIn("colour", refusal.exception.response.text)


class MetricPages(unittest.TestCase):
    def test_overview_of_all_environments(self):
        for entity in "nodes", "resources":
            self.assertEqual(db.metric(f"puppetlabs.puppetdb.population:name=num-{entity}")["Value"],
                             len(db._query(entity)))

    def test_metrics_and_metric(self):
        names = [f"{domain}:{name}" for domain, mbeans in db.metric().items() for name in mbeans]
        self.assertIn("puppetlabs.puppetdb.mq:name=global.depth", names)
        for name in names:
            [value] = db.metric(name).values()
            self.assertGreaterEqual(value, 0, name)
