package flyloft.console;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What people have set up for {@link SampleFleet}, as requests to the API. It reaches no other
 * node. bin/demo runs this file from its source, so it uses only the JDK.
 */
public final class SampleWork {
  /** Each is a method, a path and a body. A line that begins with a space goes on. */
  private static final String REQUESTS =
      """
      POST /groups {"name": "Sample fleet", "description": "The made-up nodes.",
        "rule": "name ~ \\\\.sample\\\\.test$", "variables": {"site": "fra"}, "unchecked": true,
        "classes": {"ntp": {"servers": ["time1.sample.test", "time2.sample.test"]}}}
      POST /groups {"name": "Web servers", "parent": "Sample fleet", "unchecked": true,
        "rule": ["and", ["=", ["trusted", "extensions", "pp_role"], "web"], ["=", ["fact", "os", "family"], "Debian"]],
        "classes": {"role::web": {}, "ntp": {"iburst_enable": true}}, "variables": {"tier": "front"},
        "config_data": {"apache": {"timeout": 30}}}
      POST /groups {"name": "Canaries", "parent": "Web servers", "pins": ["web02.sample.test"],
        "environment": "staging", "environment_trumps": true, "unchecked": true}
      POST /groups {"name": "Databases", "parent": "Sample fleet", "unchecked": true,
        "rule": "trusted.extensions.pp_role = db", "classes": {"role::db": {}}}
      POST /hiera/changes {"message": "Move the data in", "changes": {
        "levels": [{"template": "nodes/%{trusted.certname}", "priority": 30, "description": "One node"},
          {"template": "role/%{facts.role}", "priority": 20, "description": "What a node is for"}],
        "keys": [{"key": "nginx::workers", "type": "Integer[1, 64]", "description": "Worker processes"},
          {"key": "ntp::servers", "merge": "unique", "type": "Array[String[1]]"},
          {"key": "nginx::user", "deprecated": "The package sets it now."}],
        "set": [{"level": "common", "key": "nginx::workers", "value": 2},
          {"level": "role/web", "key": "nginx::workers", "value": 4},
          {"level": "common", "key": "nginx::user", "value": "www-data"},
          {"level": "common", "key": "ntp::servers", "value": ["time1.sample.test", "time2.sample.test"]},
          {"level": "role/db", "key": "postgresql::settings",
            "value": {"max_connections": 200, "shared_buffers": "4GB", "wal_level": "replica"}}]}}
      PUT /hiera/secret {"level": "role/db", "key": "postgresql::password", "value": "made-up-passw0rd"}
      PUT /hiera/value {"level": "role/web", "key": "nginx::workers", "value": 8, "message": "Ready for the sale"}
      PUT /job-definitions/restart {"description": "Restarts a service.", "kind": "command",
        "user": "root", "time_limit": 120, "command": ["/usr/bin/systemctl", "restart", "{{unit}}"],
        "parameters": {"unit": {"type": "enum", "values": ["nginx", "postgresql", "redis"]}}}
      PUT /job-definitions/puppet {"description": "Runs the Puppet agent now.", "kind": "puppet",
        "user": "root", "parameters": {"noop": {"type": "boolean", "preset": false},
          "tags": {"type": "array", "optional": true}}}
      POST /job-schedules {"name": "sample-weekly", "cron": "30 2 * * 0", "zone": "Europe/Berlin",
        "job": {"definition": "restart", "group": "Web servers", "set": ["unit=nginx"]}}
      POST /jobs {"definition": "puppet", "group": "Databases"}
      POST /teams {"name": "sample-data-team", "description": "Looks after the databases."}
      POST /teams/sample-data-team/grants {"permission": "nodes:read", "rule": "team = data"}
      POST /teams/sample-data-team/grants {"permission": "groups:write", "object": "Databases"}
      POST /teams/sample-data-team/grants {"permission": "hiera:read", "object": "postgresql::*"}
      POST /users {"name": "sample-user", "display_name": "A made-up user", "teams": ["sample-data-team"]}
      POST /secrets {"label": "Sample: the backup key", "value": "made-up-backup-k3y", "scrub": false}
      POST /patching/results {"node": "app01.sample.test", "result": {"status": "patched",
        "applied": "security", "reboot_status": "not_required", "packages": [{"name": "openssl",
          "arch": "amd64", "before": "3.0.15-1", "after": "3.0.17-1", "status": "updated"}]}}
      POST /patching/results {"node": "db01.sample.test", "result": {"status": "failed",
        "_error": {"kind": "sample", "msg": "The package database is locked by another process."}}}
      """;

  private static final String CONTROLS =
      """
      sshd_disable_root_login high PermitRootLogin is yes in /etc/ssh/sshd_config.
      service_auditd_enabled medium The unit auditd.service is disabled.
      mount_option_tmp_noexec medium /tmp is mounted without noexec.
      banner_etc_issue low /etc/issue has no warning.
      """;

  private SampleWork() {}

  /** Prints a request to a line. */
  public static void main(String[] unused) {
    requests().forEach(System.out::println);
  }

  public static List<String> requests() {
    String all = REQUESTS + scans(2) + scans(1) + scans(0);
    return all.replaceAll("\n +", " ").lines().toList();
  }

  /** Fewer controls fail with each day. */
  private static String scans(int daysAgo) {
    List<String> results = new ArrayList<>();
    for (String host : List.of("web01", "web02", "web03", "app01", "app02", "db01", "db02")) {
      for (String[] control : CONTROLS.lines().map(line -> line.split(" ", 3)).toList()) {
        boolean fails = Math.floorMod((control[0] + host).hashCode(), 7) <= daysAgo;
        results.add(
            """
            {"node": "%s.sample.test", "benchmark_id": "sample-baseline", "control_id": "%s",
              "severity": "%s", "status": "%s", "message": "%s", "timestamp": "%s"}"""
                .formatted(
                    host,
                    control[0],
                    control[1],
                    fails ? "fail" : "pass",
                    fails ? control[2] : "",
                    Instant.now().minus(Duration.ofDays(daysAgo))));
      }
    }
    return """
        POST /compliance/results {"schema_version": "compliance.v1", "source": {"scanner": "sample"},
          "results": %s}
        """
        .formatted(results);
  }
}
