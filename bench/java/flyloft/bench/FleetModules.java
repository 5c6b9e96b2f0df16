package flyloft.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The fleet's Puppet code. A word between at-signs stands for one of the node's own values, which
 * {@link FleetCatalogs#personalise} puts in.
 */
final class FleetModules {
  private static final List<String> WORDS =
      List.of(
          """
          access auth backlog buffer cache client connect data default error file filter group idle
          interval keepalive level limit listen log max memory min mode path pool port proxy queue
          read retry server session size socket ssl status timeout user worker write"""
              .split("\\s"));
  private static final int ACCOUNTS = 8;

  private FleetModules() {}

  static PuppetClass build(String name, Machine machine) {
    PuppetClass made = new PuppetClass(name, machine.role(), machine.environment());
    SplittableRandom random = Machine.random(name.hashCode(), machine.os().family().hashCode());
    switch (name) {
      case "accounts" -> accounts(made, random);
      case "identity" -> identity(made);
      case "checks" -> checks(made);
      case "sysctl" -> sysctl(made, random);
      default -> daemon(made, name.replace("::", "-"), random);
    }
    return made;
  }

  /** Packages, then files, then a service. In half of these, one file names the node. */
  private static void daemon(PuppetClass made, String name, SplittableRandom random) {
    ObjectNode parameters = made.parameters().put("package_ensure", "installed");
    for (int i = random.nextInt(4, 30); i > 0; i--) {
      parameters.put(setting(random), random.nextInt(4096)).put("manage_" + word(random), true);
    }
    ObjectNode main = made.declare("Package", name, "ensure", "installed");
    for (String part : List.of("-common", "-utils").subList(0, random.nextInt(3))) {
      made.require(made.declare("Package", name + part, "ensure", "installed"), main);
    }
    ObjectNode service = made.declare("Service", name, "ensure", "running", "enable", true);
    ObjectNode directory =
        made.declare("File", "/etc/" + name, "ensure", "directory", "mode", "0755", "purge", true);
    made.require(directory, main);
    boolean namesNode = random.nextBoolean();
    for (int i = random.nextInt(2, 7); i > 0; i--) {
      String base = i + "0-" + word(random) + ".conf";
      ObjectNode file = file(made, "/etc/" + name + "/" + base);
      ObjectNode values = file.withObject("/parameters");
      if (i == 1 && namesNode) {
        values.put("content", config(random) + "name = @CERTNAME@\nbind = @ADDRESS@\n");
      } else if (random.nextInt(3) == 0) {
        values.put("source", "puppet:///modules/" + name + "/" + base);
      } else {
        values.put("content", config(random));
      }
      made.require(file, directory);
      made.notifies(file, service);
    }
    if (random.nextBoolean()) {
      String command = "/usr/sbin/" + name + " --init";
      made.require(
          made.declare("Exec", name + "-init", "command", command, "creates", "/var/lib/" + name),
          main);
    }
    if (random.nextInt(3) == 0) {
      made.declare(
          "Cron",
          name + "-cleanup",
          "command",
          "/usr/sbin/" + name + " --clean",
          "hour",
          3,
          "minute",
          "@MINUTE@");
    }
    if (random.nextBoolean()) {
      made.declare(
          "Firewall",
          "100 allow " + name,
          "dport",
          List.of(random.nextInt(1024, 9999)),
          "proto",
          "tcp",
          "jump",
          "accept");
    }
  }

  private static void accounts(PuppetClass made, SplittableRandom random) {
    for (int i = 0; i < ACCOUNTS; i++) {
      String name = "admin" + i;
      ObjectNode group = made.declare("Group", name, "ensure", "present", "gid", 2000 + i);
      ObjectNode user =
          made.declare(
              "User",
              name,
              "ensure",
              "present",
              "uid",
              2000 + i,
              "shell",
              "/bin/bash",
              "groups",
              List.of("adm", "sudo"));
      made.require(user, group);
      made.require(
          made.declare("File", "/home/" + name, "ensure", "directory", "owner", name), user);
      String key = Machine.base64(random, 279);
      made.require(
          made.declare(
              "Ssh_authorized_key", name + "-laptop", "user", name, "type", "ssh-rsa", "key", key),
          user);
    }
  }

  private static void identity(PuppetClass made) {
    made.parameters().put("fqdn", "@CERTNAME@").put("datacentre", "@DATACENTRE@");
    made.declare("Host", "@CERTNAME@", "ip", "@ADDRESS@", "host_aliases", List.of("@HOSTNAME@"));
    file(made, "/etc/hostname").withObject("/parameters").put("content", "@HOSTNAME@\n");
    file(made, "/etc/motd")
        .withObject("/parameters")
        .put("content", "@CERTNAME@ is managed by Puppet.\n");
    file(made, "/etc/resolv.conf")
        .withObject("/parameters")
        .put("content", "search @DATACENTRE@.example.test\n");
    file(made, "/etc/ssl/certs/@CERTNAME@.pem")
        .withObject("/parameters")
        .put("source", "puppet:///certs/@CERTNAME@.pem");
    made.export(
        "Sshkey",
        "@CERTNAME@",
        "type",
        "ssh-ed25519",
        "key",
        "@SSHKEY@",
        "host_aliases",
        List.of("@HOSTNAME@", "@ADDRESS@"));
  }

  private static void checks(PuppetClass made) {
    made.export("Nagios_host", "@CERTNAME@", "address", "@ADDRESS@", "hostgroups", "@DATACENTRE@");
    for (String check : List.of("disk", "load", "ssh")) {
      made.export(
          "Nagios_service",
          check + " on @CERTNAME@",
          "host_name",
          "@CERTNAME@",
          "check_command",
          "check_" + check,
          "use",
          "generic-service");
    }
  }

  private static void sysctl(PuppetClass made, SplittableRandom random) {
    for (String name : WORDS.subList(0, 12)) {
      made.declare(
          "Sysctl", "net.core." + name, "ensure", "present", "value", "" + random.nextInt(65_536));
    }
  }

  private static ObjectNode file(PuppetClass made, String path) {
    return made.declare(
        "File", path, "ensure", "file", "owner", "root", "group", "root", "mode", "0644");
  }

  /** Most files are a few lines long, and a few are a hundred. */
  private static String config(SplittableRandom random) {
    StringBuilder text = new StringBuilder("# Managed by Puppet. Changes will be lost.\n");
    for (int line = 3 << random.nextInt(6); line > 0; line--) {
      text.append(setting(random)).append(" = ").append(random.nextInt(10_000)).append('\n');
    }
    return text.toString();
  }

  private static String setting(SplittableRandom random) {
    return word(random) + "_" + word(random);
  }

  private static String word(SplittableRandom random) {
    return Machine.pick(random, WORDS);
  }
}
