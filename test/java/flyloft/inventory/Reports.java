package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.time.Instant;

/** Reports in the agent's format. */
public final class Reports {
  private Reports() {}

  /** Two reports with different {@code second}s differ in every time, and in nothing else. */
  public static ObjectNode report(String host, int second) {
    String time = Instant.parse("2030-01-01T00:00:00.123456789Z").plusSeconds(second).toString();
    String json =
        """
        {"host": "HOST", "time": "TIME", "configuration_version": 1, "report_format": 12,
         "puppet_version": "7.23.0", "status": "changed", "transaction_completed": true,
         "noop": false, "noop_pending": false, "environment": "production",
         "logs": [{"level": "notice", "message": "Applied in SECOND s", "source": "Puppet",
                   "tags": ["notice"], "time": "TIME", "file": null, "line": null}],
         "metrics": {"time": {"name": "time", "label": "Time", "values": [["total", "Total", 1.5]]}},
         "resource_statuses": {
           "File[/b]": {"title": "/b", "resource": "File[/b]", "resource_type": "File",
             "containment_path": ["File[/b]"], "evaluation_time": 0.00SECOND1, "tags": ["file"],
             "time": "TIME", "changed": true,
             "events": [{"property": "mode", "previous_value": {"time": "kept"}, "time": "TIME",
                         "status": "success", "message": "caf\\u00e9 \\"quoted\\"", "name": "changed"}]},
           "File[/a]": {"title": "/a", "resource": "File[/a]", "resource_type": "File",
             "containment_path": ["File[/a]"], "evaluation_time": null, "tags": ["file"],
             "time": "TIME", "changed": false, "events": []}}}
        """;
    return (ObjectNode)
        Json.read(
            json.replace("HOST", host)
                .replace("TIME", time)
                .replace("SECOND", "" + second)
                .getBytes(UTF_8));
  }
}
