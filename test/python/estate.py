"""Four nodes in an environment of their own, sent with pypuppetdb's commands."""
import functools
import json
import os
import time
import uuid
from datetime import datetime, timedelta, timezone
from urllib.parse import urlsplit

import pypuppetdb

# The server outlives this process, and holds other tests' nodes too.
ENV = "clients_" + uuid.uuid4().hex[:8]
WEB, DB, SILENT, RETIRED = (f"{name}.{ENV}.test" for name in ("web", "db", "silent", "retired"))
NOW = datetime.now(timezone.utc).replace(microsecond=0, tzinfo=None)
IN_ENV = json.dumps(["=", "environment", ENV])


def ago(**span):
    return (NOW - timedelta(**span)).isoformat() + ".000Z"


def connect():
    url = urlsplit(os.environ["PDB_URL"])
    if url.scheme == "http":
        return pypuppetdb.connect(host=url.hostname, port=url.port)
    return pypuppetdb.connect(host=url.hostname, port=url.port, ssl_verify=os.environ["CA_CERT"],
                              ssl_cert=os.environ["ADMIN_CERT"], ssl_key=os.environ["ADMIN_KEY"])


def header(certname, at):
    return {"certname": certname, "environment": ENV, "producer": "puppet.test", "producer_timestamp": at}


def ids(version):
    return {"transaction_uuid": str(uuid.uuid4()), "catalog_uuid": str(uuid.uuid4()), "code_id": None, **version}


def facts(certname, role, cores):
    values = {"role": role, "cores": cores, "os": {"family": "Debian", "release": {"major": "12"}},
              "trusted": {"certname": certname}}
    return {**header(certname, ago(minutes=10)), "values": values}


def catalog(certname, profile):
    def resource(kind, title, **parameters):
        return {"type": kind, "title": title, "exported": False, "file": "/code/site.pp", "line": 3,
                "tags": [kind.lower()], "parameters": parameters}

    edge = {"source": {"type": "Class", "title": profile}, "target": {"type": "File", "title": "/etc/motd"},
            "relationship": "contains"}
    return {**header(certname, ago(minutes=9)), **ids({"version": "v1"}), "edges": [edge],
            "resources": [resource("Class", profile), resource("File", "/etc/motd", mode="0644")]}


def report(certname, at, status, outcome=None):
    event = {"status": outcome, "timestamp": at, "name": "mode_changed", "property": "mode", "old_value": "0600",
             "new_value": "0644", "message": "mode differs", "corrective_change": False}
    resource = {"resource_type": "File", "resource_title": "/etc/motd", "skipped": False, "timestamp": at,
                "file": "/code/site.pp", "line": 3, "corrective_change": False, "events": [event],
                "containment_path": ["Stage[main]", "Profile::Motd", "File[/etc/motd]"]}
    log = {"level": "notice", "message": "Applied catalog", "source": "Puppet", "tags": ["notice"], "time": at,
           "file": None, "line": None}
    return {**header(certname, at), **ids({"configuration_version": "v-" + status}), "status": status,
            "puppet_version": "7.23.0", "report_format": 12, "start_time": at, "end_time": at, "noop": False,
            "noop_pending": False, "corrective_change": False, "cached_catalog_status": "not_used",
            "resources": [resource] if outcome else [], "logs": [log],
            "metrics": [{"category": "resources", "name": "total", "value": 2}]}


@functools.cache
def load():
    db = connect()
    for certname, role, cores in (WEB, "web", 2), (DB, "db", 8), (SILENT, "web", 4), (RETIRED, "web", 1):
        db.command("replace facts", facts(certname, role, cores))
    for certname, profile in (WEB, "Profile::Web"), (DB, "Profile::Db"), (SILENT, "Profile::Web"):
        db.command("replace catalog", catalog(certname, profile))
    db.command("store report", report(WEB, ago(days=1), "unchanged"))
    db.command("store report", report(WEB, ago(minutes=8), "changed", "success"))
    db.command("store report", report(DB, ago(minutes=7), "failed", "failure"))
    db.command("deactivate node", {"certname": RETIRED, "producer_timestamp": ago(minutes=1)})
    # PuppetDB itself acknowledges first and stores later.
    for _ in range(300):
        if db.status()["status"]["queue_depth"] == 0:
            return db
        time.sleep(0.2)
    raise TimeoutError("the commands are still queued")
