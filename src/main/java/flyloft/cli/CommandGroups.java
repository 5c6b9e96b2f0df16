package flyloft.cli;

/** The help's line for each command that only holds others. */
final class CommandGroups {
  private CommandGroups() {}

  static String describe(String group) {
    return switch (group) {
      case "node" -> "Shows, deactivates and removes nodes.";
      case "fact" -> "Sums up facts across nodes.";
      case "resource" -> "Finds resources across catalogs.";
      case "report" -> "Reads reports.";
      case "compliance" -> "Reads scanners' results. See docs/compliance.md.";
      case "patching" -> "Shows the updates that wait, and what patch tasks did.";
      case "rule" -> "Tries a rule on facts.";
      case "cache" -> "Lists, explains and drops cached catalogs.";
      case "group" -> "Classifies nodes by groups. See docs/classification.md.";
      case "external" -> "Manages what nodes have in trusted.external.";
      case "level" -> "Manages the hierarchy.";
      case "key" -> "Lists and declares keys.";
      case "model" -> "Says what a key's values must look like.";
      case "mismatch" -> "Cached catalogs that differed from a fresh compile.";
      case "job" -> "Runs jobs on nodes. See docs/jobs.md.";
      case "definition" -> "Says what jobs there are.";
      case "schedule" -> "Starts jobs at set times.";
      case "deploy" -> "Deploys code to every server. See docs/fleet.md.";
      case "server" -> "Lists the servers.";
      case "receiver" -> "Those who are sent reports and events. See docs/notifications.md.";
      case "user" -> "Manages users. See docs/access.md.";
      case "team" -> "Manages teams, their members and their permissions.";
      case "sign-in" -> "Unlocks users, and rechecks those from LDAP. See docs/sign-in.md.";
      case "token" -> "Manages API tokens.";
      case "allow-list" -> "Lets certificates call Puppet Enterprise's routes.";
      case "audit" -> "Reads the audit trail.";
      case "registration" -> "Names whose next request is signed at once.";
      default ->
          throw new IllegalArgumentException("The command " + group + " needs a description");
    };
  }
}
