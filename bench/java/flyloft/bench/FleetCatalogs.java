package flyloft.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/** Joins a node's classes into its catalog. Each class is built and written as JSON only once. */
final class FleetCatalogs {
  private static final List<String> EVERYWHERE =
      List.of(
          """
          identity accounts checks sysctl ssh chrony rsyslog postfix sudo logrotate auditd
          node_exporter puppet_agent fail2ban sssd restic"""
              .split("\\s"));
  private static final Map<String, List<String>> BY_ROLE =
      Map.of(
          "web", List.of("nginx", "php", "certbot", "filebeat"),
          "app", List.of("java", "tomcat", "consul", "filebeat"),
          "db", List.of("postgresql", "pgbouncer", "barman"),
          "cache", List.of("redis", "memcached"),
          "lb", List.of("haproxy", "keepalived", "certbot"),
          "ci", List.of("java", "jenkins", "docker", "git", "nodejs", "maven"),
          "monitor", List.of("nagios", "prometheus", "grafana", "alertmanager", "nginx"));
  private static final int APPLICATIONS = 12;
  private static final String MAIN_RESOURCES =
      """
      {"type":"Stage","title":"main","tags":["stage"],"exported":false,\
      "parameters":{"name":"main"}},\
      {"type":"Class","title":"Settings","tags":["class","settings"],"exported":false,\
      "parameters":{}},\
      {"type":"Class","title":"main","tags":["class"],"exported":false,\
      "parameters":{"name":"main"}}""";
  private static final String MAIN_EDGES =
      """
      {"source":{"type":"Stage","title":"main"},"target":{"type":"Class","title":"Settings"},\
      "relationship":"contains"},\
      {"source":{"type":"Stage","title":"main"},"target":{"type":"Class","title":"main"},\
      "relationship":"contains"}""";

  private record Key(String name, String role, String environment, String osFamily) {}

  private record Built(PuppetClass source, String resources, String edges) {}

  private final Map<Key, Built> built = new ConcurrentHashMap<>();

  String of(Run run) {
    Machine machine = run.machine();
    List<Built> classes = builtFor(machine);
    String header = run.headerWithIds(4).put("version", run.version()).toString();
    StringBuilder json = new StringBuilder(256 << 10).append(header, 0, header.length() - 1);
    json.append(",\"resources\":[").append(MAIN_RESOURCES);
    classes.forEach(each -> json.append(personalise(each.resources(), machine)));
    json.append("],\"edges\":[").append(MAIN_EDGES);
    classes.forEach(each -> json.append(personalise(each.edges(), machine)));
    return json.append("]}").toString();
  }

  List<PuppetClass> classesOf(Machine machine) {
    return builtFor(machine).stream().map(Built::source).toList();
  }

  static String personalise(String text, Machine machine) {
    if (text.indexOf('@') < 0) {
      return text;
    }
    return text.replace("@CERTNAME@", machine.certname())
        .replace("@HOSTNAME@", machine.hostname())
        .replace("@ADDRESS@", machine.address(0))
        .replace("@DATACENTRE@", machine.datacentre())
        .replace("@MINUTE@", Integer.toString(machine.random("cron").nextInt(60)))
        .replace("@SSHKEY@", machine.sshKey("ed25519"));
  }

  /** The site's classes, the role's, and a few applications that differ from node to node. */
  private List<Built> builtFor(Machine machine) {
    List<String> names = new ArrayList<>(EVERYWHERE);
    names.addAll(BY_ROLE.getOrDefault(machine.role(), List.of()));
    SplittableRandom random = machine.random("applications");
    random
        .ints(random.nextInt(4), 0, APPLICATIONS)
        .distinct()
        .forEach(n -> names.add("site::app" + n));
    return names.stream()
        .map(name -> new Key(name, machine.role(), machine.environment(), machine.os().family()))
        .map(key -> built.computeIfAbsent(key, absent -> build(key.name(), machine)))
        .toList();
  }

  private static Built build(String name, Machine machine) {
    PuppetClass made = FleetModules.build(name, machine);
    return new Built(made, made.resourcesJson(), made.edgesJson());
  }
}
