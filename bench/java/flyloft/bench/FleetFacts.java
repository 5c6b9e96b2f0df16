package flyloft.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.sandbox.AgentCalls;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** Makes each node's facts out of those of one Debian 12 machine. */
final class FleetFacts {
  private static final List<String> TEAMS = List.of("platform", "shop", "search", "billing", "bi");
  private static final List<String> PACKAGES =
      List.of("base-files", "curl", "libc6", "libssl3", "openssh-server", "sudo", "tzdata", "vim");

  private final String template = AgentCalls.facts("base01.example.com").toString();

  ObjectNode of(Run run) {
    Machine machine = run.machine();
    ObjectNode facts = Json.object(renamed(machine));
    setHardware(facts, machine);
    setHostKeys(facts, machine);
    setSystem(facts, machine);
    setSiteFacts(facts, machine);
    long uptime = machine.random("boot").nextLong(30 * 86_400L, 400 * 86_400L);
    SplittableRandom random = run.random("facts");
    uptime += (long) run.number() * Run.INTERVAL_SECONDS + random.nextInt(9);
    LiveFacts.drift(facts, uptime, random);
    return run.header(2).set("values", facts);
  }

  /** Names, addresses and ids appear in several facts each, so they are replaced in the text. */
  private String renamed(Machine machine) {
    SplittableRandom random = machine.random("ids");
    String mac = "52:54:" + HexFormat.ofDelimiter(":").formatHex(Machine.bytes(random, 3)) + ":1";
    return template
        .replace("base01", machine.hostname())
        .replace("example.com", machine.domain())
        .replace("192.0.2.10", machine.address(0))
        .replace("192.0.2.0", machine.subnet(0) + ".0")
        .replace("198.51.100.10", machine.address(1))
        .replace("198.51.100.0", machine.subnet(1) + ".0")
        .replace("::10\"", "::" + Integer.toHexString(16 + machine.number() % 65_000) + '"')
        .replace("00:00:5e:00:53:1", mac)
        .replace("5f0c1d2e-3a4b-4c5d-8e6f-708192a3b4c5", Machine.uuid(random))
        .replace("7.23.0", machine.os().puppetVersion());
  }

  private static void setHardware(ObjectNode facts, Machine machine) {
    SplittableRandom random = machine.random("hardware");
    for (JsonNode partition : facts.path("partitions")) {
      ((ObjectNode) partition).put("uuid", Machine.uuid(random));
      ((ObjectNode) partition).put("partuuid", Machine.uuid(random));
    }
    String model = facts.path("processor0").asText();
    ObjectNode processors = facts.withObject("/processors");
    ArrayNode models = processors.putArray("models");
    processors.put("cores", machine.cores()).put("count", machine.cores());
    facts.put("processorcount", machine.cores()).remove(List.of("processor2", "processor3"));
    for (int core = 0; core < machine.cores(); core++) {
      models.add(model);
      facts.put("processor" + core, model);
    }
    long memory = machine.cores() * 2_081_525_760L - random.nextInt(64) * 4096L;
    facts.withObject("/memory/system").put("total_bytes", memory);
    facts.withObject("/memory/system").put("total", LiveFacts.size(memory));
    facts.put("memorysize", LiveFacts.size(memory)).put("memorysize_mb", memory / 1_048_576.0);
  }

  private static void setHostKeys(ObjectNode facts, Machine machine) {
    SplittableRandom random = machine.random("fingerprints");
    for (String type : List.of("ecdsa", "ed25519", "rsa")) {
      String key = machine.sshKey(type);
      ObjectNode prints =
          facts.withObject("/ssh/" + type).put("key", key).withObject("/fingerprints");
      String algorithm = prints.path("sha1").asText().substring(0, "SSHFP 3 ".length());
      String sha1 = algorithm + "1 " + HexFormat.of().formatHex(Machine.bytes(random, 20));
      String sha256 = algorithm + "2 " + HexFormat.of().formatHex(Machine.bytes(random, 32));
      prints.put("sha1", sha1).put("sha256", sha256);
      facts.put("ssh" + type + "key", key).put("sshfp_" + type, sha1 + "\n" + sha256);
    }
  }

  private static void setSystem(ObjectNode facts, Machine machine) {
    Machine.Os os = machine.os();
    String description = os.name() + " " + os.release() + " (" + os.codename() + ")";
    ObjectNode release = Json.object().put("full", os.release()).put("major", os.major());
    if (!os.release().equals(os.major())) {
      release.put("minor", os.release().substring(os.major().length() + 1));
    }
    facts
        .withObject("/os")
        .put("family", os.family())
        .put("name", os.name())
        .set("release", release);
    ObjectNode distro = facts.withObject("/os/distro").put("codename", os.codename());
    distro.put("description", description).put("id", os.name()).set("release", release.deepCopy());
    facts.put("osfamily", os.family()).put("operatingsystem", os.name());
    facts.put("operatingsystemrelease", os.release()).put("operatingsystemmajrelease", os.major());
    facts.put("lsbdistcodename", os.codename()).put("lsbdistdescription", description);
    facts.put("lsbdistid", os.name()).put("lsbdistrelease", os.release());
    facts.put("lsbmajdistrelease", os.major());
    facts.put("lsbminordistrelease", release.path("minor").asText("0"));
    String kernel = os.kernel().substring(0, os.kernel().indexOf('-'));
    facts.put("kernelrelease", os.kernel()).put("kernelversion", kernel);
    facts.put("kernelmajversion", kernel.substring(0, kernel.lastIndexOf('.')));

    SplittableRandom random = machine.random("updates");
    List<String> updates = PACKAGES.stream().filter(name -> random.nextInt(3) == 0).toList();
    String manager = "apt";
    if (os.family().equals("RedHat")) {
      manager = "yum";
      facts.properties().removeIf(fact -> fact.getKey().startsWith("apt_"));
      facts.put("package_provider", "dnf").put("selinux", true).put("architecture", "x86_64");
      facts.withObject("/os").put("architecture", "x86_64");
      facts.withObject("/os/selinux").put("enabled", true).put("current_mode", "enforcing");
    }
    facts
        .put(manager + "_updates", updates.size())
        .put(manager + "_has_updates", !updates.isEmpty());
    updates.forEach(facts.putArray(manager + "_package_updates")::add);
  }

  private static void setSiteFacts(ObjectNode facts, Machine machine) {
    SplittableRandom random = machine.random("site");
    facts.put("role", machine.role()).put("datacentre", machine.datacentre());
    facts.put("team", Machine.pick(random, TEAMS)).put("rack", "r" + random.nextInt(1, 40));
    ObjectNode trusted = facts.putObject("trusted").put("authenticated", "remote");
    trusted.put("certname", machine.certname()).put("domain", machine.domain());
    trusted.put("hostname", machine.hostname()).putObject("external");
    ObjectNode extensions = trusted.putObject("extensions").put("pp_role", machine.role());
    extensions.put("pp_datacenter", machine.datacentre());
  }
}
