package flyloft.endpoints;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static java.lang.Boolean.TRUE;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.classify.Assignment;
import flyloft.classify.Classifying;
import flyloft.classify.CodeCheck;
import flyloft.classify.Content;
import flyloft.classify.Explanation;
import flyloft.classify.Explanation.GivenValue;
import flyloft.classify.Group;
import flyloft.classify.GroupChange;
import flyloft.classify.GroupRights;
import flyloft.classify.GroupTree;
import flyloft.classify.Place;
import flyloft.endpoints.GroupEndpoints.OneGroup;
import flyloft.http.Problem;
import flyloft.inventory.Submissions;
import flyloft.manifests.PuppetClass;
import flyloft.nodes.Node;
import flyloft.nodes.NodeListStore;
import flyloft.nodes.NodeListStore.States;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import flyloft.rules.RuleSql;
import flyloft.rules.Subject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What groups come to: their nodes, a node's classification, and the classes there are. */
final class ClassificationEndpoints {
  private static final NodeListStore.Filter ACTIVE =
      new NodeListStore.Filter(
          "", null, null, States.ACTIVE, NodeListStore.UNREPORTED_AFTER.toSeconds());

  private record Previewed(
      @Doc(GroupEndpoints.GROUP) String group,
      @Doc("A rule to try in place of the group's own.") @Nullable JsonNode rule,
      @Doc("Tries the rule as that of a new group below this one.") @Nullable Boolean child) {}

  private record Explained(
      @Doc(Scopes.NODE) String name,
      @Doc("A group for which to say why the node is in it or not.") @Nullable String group,
      @Doc("Facts to use in place of the stored ones.") @Nullable JsonNode facts,
      @Doc("Trusted facts to use in place of the stored ones.") @Nullable JsonNode trusted) {}

  private record Searched(
      @Doc("The environment's name.") String environment,
      @Doc("A part of the class's name.") @Nullable String search) {}

  record GroupNodeCounts(
      long total,
      @Doc("Those that are in it only with the rule that is tried.") long joining,
      @Doc("Those that are in it only without.") long leaving) {}

  record InheritedValues(List<GivenValue> values) {}

  record GroupFaults(@Doc("Each begins with its group's name.") List<String> faults) {}

  record ShownClass(String name, @Doc("As a manifest writes them.") List<String> parameters) {}

  private ClassificationEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /groups/{group}/nodes", GROUPS_READ, "Lists a group's active nodes.")
            .applyingLimits()
            .command("group nodes GROUP")
            .lists(Previewed.class, Node.class, ClassificationEndpoints::nodes),
        Route.of("GET /groups/{group}/node-counts", GROUPS_READ, "Counts a group's active nodes.")
            .applyingLimits()
            .command("group count GROUP")
            .answers(Previewed.class, GroupNodeCounts.class, ClassificationEndpoints::count),
        Route.of("GET /groups/{group}/values", GROUPS_READ, "Shows what a group sets or inherits.")
            .applyingLimits()
            .command("group values GROUP")
            .answers(OneGroup.class, InheritedValues.class, ClassificationEndpoints::inherited),
        Route.of("GET /group-faults", GROUPS_READ, "Holds all groups against the code as it is.")
            .applyingLimits()
            .command("group check")
            .answers(
                Route.Nothing.class,
                GroupFaults.class,
                (services, call, in) -> faults(services, call)),
        Route.of("POST /nodes/{name}/explain", GROUPS_READ, "Says what a node is given, and why.")
            .command("group explain NAME")
            .answers(Explained.class, Explanation.class, ClassificationEndpoints::explain),
        Route.of("GET /environments/{environment}/classes", GROUPS_READ, "Lists classes.")
            .applyingLimits()
            .command("group classes ENVIRONMENT")
            .lists(Searched.class, ShownClass.class, ClassificationEndpoints::classes),
        Route.of("DELETE /nodes/{name}/enc-answer", GROUPS_WRITE, "Forgets the ENC's last answer.")
            .command("group forget-enc NAME")
            .does(
                NodeEndpoints.Named.class,
                (services, call, in) ->
                    services.classifier().encAnswers().forget(call.actor(), in.name())));
  }

  private static NodeScope tried(Services services, GroupRights rights, Previewed in) {
    Group named = rights.readable(in.group);
    UUID fresh = UUID.randomUUID();
    Group group =
        new GroupChange(null, null, null, null, null, in.rule, Content.EMPTY)
            .applyTo(
                TRUE.equals(in.child) ? Group.blank(fresh, fresh.toString(), named.id()) : named);
    GroupTree tree = rights.tree().with(group);
    tree.ruleOf(group)
        .ifPresent(rule -> services.database().run(db -> RuleSql.checkedScope(db, rule)));
    return tree.nodesOf(group);
  }

  private static NodeListStore readable(Services services, Call call, NodeScope scope) {
    return new NodeListStore(
        new Rows(services.queries(), call.caller().nodes(NODES_READ).and(scope)));
  }

  private static Page<Node> nodes(Services services, Call call, Previewed in) {
    NodeScope scope = tried(services, GroupEndpoints.rights(services, call), in);
    return readable(services, call, scope).list(ACTIVE, call.paging());
  }

  private static GroupNodeCounts count(Services services, Call call, Previewed in) {
    GroupRights rights = GroupEndpoints.rights(services, call);
    ToLongFunction<NodeScope> size = scope -> readable(services, call, scope).count(ACTIVE).total();
    NodeScope tried = tried(services, rights, in);
    long total = size.applyAsLong(tried);
    if (TRUE.equals(in.child)) {
      return new GroupNodeCounts(total, total, 0);
    } else if (in.rule == null) {
      return new GroupNodeCounts(total, 0, 0);
    }
    NodeScope saved = rights.tree().nodesOf(rights.readable(in.group));
    long staying = size.applyAsLong(tried.and(saved));
    return new GroupNodeCounts(total, total - staying, size.applyAsLong(saved) - staying);
  }

  private static InheritedValues inherited(Services services, Call call, OneGroup in) {
    GroupRights rights = GroupEndpoints.rights(services, call);
    Map<Place, List<Assignment>> all = new LinkedHashMap<>();
    rights
        .tree()
        .inherited(rights.readable(in.group()))
        .forEach((at, one) -> all.put(at, List.of(one)));
    return new InheritedValues(Explanation.values(all, GroupEndpoints.redactor(services)));
  }

  private static GroupFaults faults(Services services, Call call) {
    GroupRights rights = GroupEndpoints.rights(services, call);
    CodeCheck check = new CodeCheck(services.manifests());
    List<String> faults = new ArrayList<>();
    for (Group group : rights.tree().all().stream().filter(rights::mayRead).toList()) {
      check.faults(rights.tree(), group).forEach(fault -> faults.add(group.name() + ": " + fault));
    }
    return new GroupFaults(faults);
  }

  // Only a caller who may read every node can name one that has not run.
  private static Explanation explain(Services services, Call call, Explained in) {
    String name = Submissions.certname(in.name);
    Rows readable = Scopes.readable(services, call, null);
    if (!readable.scope().isAll()) {
      var unused = new NodeListStore(readable).get(name);
    }
    Classifying classifying = services.classifier().forRequest();
    classifying.useLastEncAnswers();
    Subject stored = classifying.subject(name, services.inventory().findFacts(name));
    Subject node =
        new Subject(
            name,
            in.facts == null ? stored.facts() : GroupEndpoints.object(in.facts, "facts"),
            in.trusted == null ? stored.trusted() : GroupEndpoints.object(in.trusted, "trusted"));
    GroupTree tree = classifying.tree();
    return Explanation.of(
        tree,
        node,
        classifying.outcome(node),
        in.group == null ? List.of() : tree.lineage(tree.named(in.group)),
        GroupEndpoints.redactor(services));
  }

  private static Page<ShownClass> classes(Services services, Call call, Searched in) {
    String after = call.paging().after();
    List<ShownClass> classes =
        services
            .manifests()
            .environment(in.environment)
            .orElseThrow(
                () ->
                    Problem.notFound("There is no environment '%.255s'".formatted(in.environment)))
            .all()
            .stream()
            .filter(one -> one.name().compareTo(after) > 0)
            .filter(one -> in.search == null || one.name().contains(in.search))
            .map(ClassificationEndpoints::shown)
            .toList();
    return call.paging().page(classes, ShownClass::name);
  }

  // A default may be a password.
  private static ShownClass shown(PuppetClass found) {
    return new ShownClass(
        found.name(),
        found.parameters().stream()
            .map(
                one ->
                    one.type() + " $" + one.name() + (one.defaultSource() == null ? "" : " = ..."))
            .toList());
  }
}
