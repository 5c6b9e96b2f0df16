package flyloft.access;

import flyloft.http.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What a route can ask of its caller. Its name in the API is like {@code nodes:read}. */
public enum Permission {
  ANYONE("Needs no credentials."),
  SIGNED_IN("Every user and every token has it."),
  SELF_MANAGE(
      "Change one's own password and tokens. Every user has it, and a token unless scoped."),
  NODES_READ("Read nodes, facts, catalogs and reports, and query /pdb.", true, ""),
  NODES_WRITE("Deactivate and delete nodes.", true, ""),
  INVENTORY_WRITE("Send /pdb any command, and import and export archives."),
  COMPLIANCE_WRITE("Post scanners' and patch tasks' results.", true, ""),
  CACHE_READ("See which catalogs are cached, and why others are compiled.", true, ""),
  CACHE_WRITE("Drop cached catalogs.", true, ""),
  IMPACT_RUN("Start, read and cancel impact analyses, with nodes:read.", true, ""),
  CERTIFICATES_READ("Read certificates and requests.", true, "CA space"),
  CERTIFICATES_WRITE("Sign, revoke and delete certificates.", true, "CA space"),
  ENROLMENT_WRITE("Manage enrolment tokens and registered names.", false, "CA space"),
  GROUPS_READ("Read node groups, and what they give.", false, "node group"),
  GROUPS_WRITE("Change node groups, and so run code as root on their nodes.", false, "node group"),
  EXTERNAL_READ("Read nodes' external data."),
  EXTERNAL_WRITE("Change nodes' external data, which rules and code trust."),
  NODEDATA_READ("Get a node's classes and external data, for a compile elsewhere.", true, ""),
  HIERA_READ("Read Hiera's levels, keys, values and history.", false, "Hiera key"),
  HIERA_WRITE("Set and unset Hiera values.", false, "Hiera key"),
  HIERA_MANAGE("Change Hiera's levels, and its keys' declarations and models.", false, "Hiera key"),
  JOBS_READ("Read jobs, their logs and their definitions.", true, "job definition"),
  JOBS_RUN("Start, cancel and schedule jobs.", true, "job definition"),
  JOBS_DEFINE("Make, change and remove job definitions."),
  RECEIVERS_WRITE("Ping receivers of events, and drop what waits for any receiver."),
  DEPLOYS_READ("Read code deploys, their output, and each server's commit."),
  DEPLOYS_RUN("Deploy and remove environments.", false, "environment"),
  SECRETS_READ("List secrets. Their values can never be read."),
  SECRETS_WRITE("Register and remove secrets, and scrub stored data."),
  ACCESS_READ("Read users, teams and everyone's tokens."),
  ACCESS_WRITE("Change users, teams and everyone's tokens, and so gain any permission."),
  AUDIT_READ("Read the audit trail, which names every node."),
  SERVERS_READ("See the servers and receivers, and their state.");

  /** In a grant: every permission. */
  public static final String EVERY = "*";

  private final String meaning;
  private final boolean takesRule;
  private final String objectKind;

  Permission(String meaning) {
    this(meaning, false, "");
  }

  Permission(String meaning, boolean takesRule, String objectKind) {
    this.meaning = meaning;
    this.takesRule = takesRule;
    this.objectKind = objectKind;
  }

  /** Those that a token can be scoped to. All but {@link #SELF_MANAGE} come from a team. */
  public static List<Permission> listed() {
    return Arrays.stream(values()).filter(each -> each.compareTo(SIGNED_IN) > 0).toList();
  }

  public static Permission named(String name) {
    return listed().stream()
        .filter(each -> each.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.invalid(
                    "There is no permission '%.100s'; there are %s".formatted(name, listed())));
  }

  public String meaning() {
    return meaning;
  }

  /** Whether a grant can be limited to the nodes that match a rule. */
  public boolean takesRule() {
    return takesRule;
  }

  /** The kind of object that a grant can be narrowed to, or empty. */
  public String objectKind() {
    return objectKind;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', this == SIGNED_IN ? '-' : ':');
  }
}
