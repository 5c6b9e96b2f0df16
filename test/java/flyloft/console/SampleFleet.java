package flyloft.console;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A small made-up fleet, as PuppetDB's commands. bin/demo runs this file from its source, so it
 * uses only the JDK.
 */
public final class SampleFleet {
  /** {@code name} is like {@code replace_facts}. */
  public record Command(String name, int version, String certname, String payload) {}

  private record Node(String role, int number) {
    String host() {
      return "%s%02d".formatted(role, number);
    }

    String name() {
      return host() + ".sample.test";
    }

    String environment() {
      return number == 2 ? "staging" : "production";
    }

    String service() {
      return Map.of("web", "nginx", "db", "postgresql", "cache", "redis", "app", "tomcat")
          .get(role);
    }
  }

  /** How a run went. */
  private record Outcome(String status, boolean noop, List<String> resources, List<String> logs) {}

  private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private final List<Command> commands = new ArrayList<>();

  private SampleFleet() {}

  /** Posts it to the PuppetDB at this plain URL. */
  public static void main(String[] url) throws IOException, InterruptedException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (Command each : commands(13)) {
      String target = "%s/pdb/cmd/v1?command=%s&version=%d&certname=%s";
      HttpResponse<String> answer =
          client.send(
              HttpRequest.newBuilder(
                      URI.create(target.formatted(url[0], each.name, each.version, each.certname)))
                  .header("Content-Type", "application/json")
                  .POST(HttpRequest.BodyPublishers.ofString(each.payload))
                  .build(),
              HttpResponse.BodyHandlers.ofString());
      if (answer.statusCode() != 200) {
        throw new IOException(each.name + " was refused: " + answer.body());
      }
    }
  }

  /** With a few runs of each node on each of the last {@code days}. */
  public static List<Command> commands(int days) {
    SampleFleet fleet = new SampleFleet();
    Map.of("web", 8, "app", 6, "db", 4, "cache", 3)
        .forEach(
            (role, count) ->
                IntStream.rangeClosed(1, count)
                    .forEach(number -> fleet.add(new Node(role, number), 24 * days)));
    return fleet.commands;
  }

  private void add(Node node, int hours) {
    int silent = node.host().equals("cache03") ? 7 : 0;
    Instant last =
        now.minusSeconds(silent * 3600L + 60 + Math.floorMod(node.name().hashCode(), 1500));
    for (int age = 1; age >= 0; age--) {
      facts(node, last.minusSeconds(age * 3600L), age);
      catalog(node, last.minusSeconds(age * 3600L), age);
    }
    for (int age = Math.max(0, hours - silent - 1); age >= 0; age--) {
      if (age < 2 || (age + node.number) % 8 == 0) {
        report(node, last.minusSeconds(age * 3600L), outcome(node, age));
      }
    }
  }

  private void send(String command, int version, Node node, Instant at, String fields) {
    String payload =
        """
        {"certname": "%s", "environment": "%s", "producer_timestamp": "%s",
         "producer": "puppet.sample.test", %s}"""
            .formatted(node.name(), node.environment(), at, fields);
    commands.add(new Command(command, version, node.name(), payload));
  }

  private void facts(Node node, Instant at, int age) {
    List<String> os =
        node.role.equals("db")
            ? List.of("RedHat", "Rocky", "9", "9.4")
            : node.number % 3 == 0
                ? List.of("Debian", "Ubuntu", "24.04", "24.04")
                : List.of("Debian", "Debian", "12", "12." + (9 - age));
    String values =
        """
        "values": {"sample_data": true, "role": "%s", "team": "%s", "datacenter": "%s",
         "os": {"family": "%s", "name": "%s", "release": {"major": "%s", "full": "%s"},
           "architecture": "amd64", "selinux": {"enabled": false}},
         "kernel": "Linux", "kernelrelease": "6.1.0-%d", "is_virtual": %b, "puppetversion": "%s",
         "processors": {"count": %d}, "timezone": "UTC",
         "networking": {"hostname": "%s", "domain": "sample.test", "ip": "192.0.2.%d"},
         "trusted": {"certname": "%s", "authenticated": "remote", "extensions": {"pp_role": "%1$s"}}}"""
            .formatted(
                node.role,
                node.role.equals("db") ? "data" : "shop",
                List.of("fra", "ams", "iad").get(node.number % 3),
                os.get(0),
                os.get(1),
                os.get(2),
                os.get(3),
                31 - age,
                !node.role.equals("db"),
                node.number > 5 ? "7.34.0" : "8.10.0",
                node.role.equals("db") ? 16 : 4,
                node.host(),
                node.role.charAt(0) * 10 % 240 + node.number,
                node.name());
    send("replace_facts", 5, node, at, values.replaceFirst("\\{", "{" + patching(node)));
  }

  private String patching(Node node) {
    String update =
        """
        {"name": "%s", "arch": "amd64", "current": "%s", "available": "%s", "repo": "%s",
         "security": %b}""";
    List<String> updates =
        List.of(
                update.formatted("tzdata", "2024b-1", "2025a-1", "stable-updates", false),
                update.formatted("openssl", "3.0.15-1", "3.0.17-1", "stable-security", true))
            .subList(0, (node.number + 1) % 3);
    return """
        "flyloft_patching": {"schema_version": 2, "status": "ok", "manager": "%s",
         "last_checked": "%s", "available": %d, "security": %d, "reboot_status": "%s",
         "packages": %s},"""
        .formatted(
            node.role.equals("db") ? "dnf" : "apt",
            now.minusSeconds(9 * 3600),
            updates.size(),
            updates.size() / 2,
            node.number == 5 ? "required" : "not_required",
            updates);
  }

  private void catalog(Node node, Instant at, int age) {
    String name = node.service();
    List<String> resources =
        new ArrayList<>(
            List.of(
                declared("Class", "Profile::Base", ""),
                declared("Package", name, "\"ensure\": \"1.26." + (2 - age) + "\""),
                declared("Service", name, "\"ensure\": \"running\", \"enable\": true"),
                declared("User", "deploy", "\"shell\": \"/bin/bash\", \"groups\": [\"adm\"]"),
                declared(
                    "File",
                    "/etc/ssh/sshd_config",
                    "\"mode\": \"0600\", \"content\": \"Port 22\\nPermitRootLogin no\\nMaxAuthTries "
                        + (3 + 3 * age)
                        + "\\n\"")));
    resources.add(
        age == 0
            ? declared("Package", "chrony", "\"ensure\": \"installed\"")
            : declared("Package", "ntp", "\"ensure\": \"installed\""));
    String fields = "\"version\": \"%s\", \"edges\": [], \"resources\": %s";
    send(
        "replace_catalog",
        9,
        node,
        at,
        fields.formatted(age == 0 ? "9f2c41a" : "51be07d", resources));
  }

  private static String declared(String type, String title, String parameters) {
    return """
        {"type": "%s", "title": "%s", "exported": false, "tags": ["profile"], "line": 12,
         "file": "site-modules/profile/manifests/base.pp", "parameters": {%s}}"""
        .formatted(type, title, parameters);
  }

  private static Outcome outcome(Node node, int age) {
    String host = node.host();
    if ((age < 2 && host.matches("web0[357]")) || (age / 16 == 9 && host.startsWith("web"))) {
      String cause =
          "change from '1.26.1' to '1.26.2' failed: Could not update: Execution of '/usr/bin/apt-get -q -y install nginx=1.26.2' returned 100: E: Version '1.26.2' for 'nginx' was not found";
      return new Outcome(
          "failed",
          false,
          List.of(
              event("Package", "nginx", "failure", "ensure", "1.26.1", "1.26.2", cause),
              event("Service", "nginx", "skipped", "", "", "", "")),
          List.of(
              log("err", "/Stage[main]/Profile::Web/Package[nginx]/ensure", cause),
              log(
                  "warning",
                  "/Stage[main]/Profile::Web/Service[nginx]",
                  "Skipping because of failed dependencies")));
    } else if (age < 2 && host.equals("db04")) {
      String cause =
          "Could not retrieve catalog from remote server: Error 500 on SERVER: Server Error: Function lookup() did not find a value for the name 'profile::db::replica_of' on node "
              + node.name();
      return new Outcome(
          "failed",
          false,
          List.of(),
          List.of(
              log("err", "Puppet", cause),
              log("err", "Puppet", "Could not retrieve catalog; skipping run")));
    } else if (age == 0 && host.equals("app02")) {
      String would = "current_value 'stopped', should be 'running' (noop)";
      return new Outcome(
          "unchanged",
          true,
          List.of(event("Service", "tomcat", "noop", "ensure", "stopped", "running", would)),
          List.of(log("notice", "/Stage[main]/Profile::App/Service[tomcat]/ensure", would)));
    } else if (age / 8 % 11 == 6
        || Math.floorMod(host.hashCode() + 5 * age, 11) == 0
        || (age == 0 && host.equals("web01"))) {
      String source = "/Stage[main]/Profile::Base/File[/etc/ssh/sshd_config]/content";
      String changed = "content changed '{sha256}8d1f0c' to '{sha256}27ab94'";
      String diff =
          "\\n--- /etc/ssh/sshd_config\\n+++ /tmp/puppet-file\\n@@ -1,3 +1,3 @@\\n Port 22\\n PermitRootLogin no\\n-MaxAuthTries 6\\n+MaxAuthTries 3\\n";
      return new Outcome(
          "changed",
          false,
          List.of(
              event(
                  "File",
                  "/etc/ssh/sshd_config",
                  "success",
                  "content",
                  "{sha256}8d1f0c",
                  "{sha256}27ab94",
                  changed)),
          List.of(log("notice", source, diff), log("notice", source, changed)));
    }
    return new Outcome("unchanged", false, List.of(), List.of());
  }

  private static String event(
      String type,
      String title,
      String status,
      String property,
      String before,
      String after,
      String message) {
    String event =
        """
        {"status": "%s", "timestamp": "NOW", "property": "%s", "old_value": "%s",
         "new_value": "%s", "message": "%s"}"""
            .formatted(status, property, before, after, message);
    boolean skipped = status.equals("skipped");
    return """
        {"resource_type": "%s", "resource_title": "%s", "skipped": %b, "timestamp": "NOW",
         "file": "site-modules/profile/manifests/base.pp", "line": 12,
         "containment_path": ["Stage[main]", "Profile::Base"], "events": [%s]}"""
        .formatted(type, title, skipped, skipped ? "" : event);
  }

  private static String log(String level, String source, String message) {
    return """
        {"level": "%s", "source": "%s", "message": "%s", "time": "NOW", "tags": ["%1$s"]}"""
        .formatted(level, source, message);
  }

  private void report(Node node, Instant end, Outcome outcome) {
    int work = 1 + 2 * outcome.resources.size();
    List<String> metrics = new ArrayList<>();
    new TreeMap<>(
            Map.of(
                "config_retrieval",
                0.21,
                "fact_generation",
                1.4,
                "plugin_sync",
                0.32,
                "file",
                0.8,
                "package",
                0.6 * work,
                "service",
                0.27,
                "total",
                3 + 0.6 * work))
        .forEach((name, seconds) -> metrics.add(metric("time", name, seconds)));
    metrics.add(metric("resources", "total", 6));
    List<String> logs =
        new ArrayList<>(
            List.of(log("info", "Puppet", "Using environment '" + node.environment() + "'")));
    logs.addAll(outcome.logs);
    logs.add(log("notice", "Puppet", "Finished the run in %d seconds".formatted(work + 3)));
    String fields =
        """
        "puppet_version": "8.10.0", "report_format": 12, "configuration_version": "9f2c41a",
         "start_time": "%s", "end_time": "NOW", "status": "%s", "noop": %b, "noop_pending": %3$b,
         "resources": %s, "logs": %s, "metrics": %s"""
            .formatted(
                end.minusSeconds(work + 3),
                outcome.status,
                outcome.noop,
                outcome.resources,
                logs,
                metrics);
    send("store_report", 8, node, end, fields.replace("NOW", end.toString()));
  }

  private static String metric(String category, String name, double value) {
    return "{\"category\": \"%s\", \"name\": \"%s\", \"value\": %s}"
        .formatted(category, name, value);
  }
}
