package flyloft.endpoints;

import static flyloft.endpoints.GroupEndpoints.object;
import static java.lang.Boolean.TRUE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.api.Doc;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupChange;
import flyloft.classify.GroupRights;
import flyloft.classify.GroupTree;
import flyloft.endpoints.HieraChangeEndpoints.HieraChanges;
import flyloft.hiera.Datum;
import flyloft.hiera.Edit;
import flyloft.hiera.Editor;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.http.Precondition;
import flyloft.impact.Discretion;
import flyloft.impact.Proposal.GroupEdit;
import flyloft.impact.Proposal.HieraEdit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads unsaved changes. Each takes the permissions, and passes the checks, that saving it would.
 */
record Proposals(Services services, Caller caller) {
  /** One step of a change to groups. */
  record GroupProposal(
      @Doc(GroupEndpoints.GROUP) String group,
      @Doc("Adds a group of that name.") @Nullable Boolean add,
      @Doc("Removes it.") @Nullable Boolean remove,
      @Doc("Its parent's name or id.") @Nullable String parent,
      @Doc(GroupEndpoints.ENVIRONMENT) @Nullable String environment,
      @Doc(GroupEndpoints.TRUMPS) @Nullable Boolean environmentTrumps,
      @Doc(GroupEndpoints.RULE) @Nullable JsonNode rule,
      @Doc("Certnames to pin.") @Nullable List<String> pin,
      @Doc("Certnames to unpin.") @Nullable List<String> unpin,
      @Doc(GroupEndpoints.CLASSES) @Nullable JsonNode classes,
      @Doc(GroupEndpoints.CONFIG_DATA) @Nullable JsonNode configData,
      @Doc(GroupEndpoints.VARIABLES) @Nullable JsonNode variables) {}

  List<HieraEdit> hiera(HieraChanges changes) {
    caller.requireSome(Permission.HIERA_WRITE);
    List<Edit> edits =
        services
            .hiera()
            .editor()
            .apply(
                new Editor.Terms(caller, "apply", "", Precondition.NONE, true),
                HieraChangeEndpoints.plan(caller, changes))
            .edits();
    for (Edit edit : edits) {
      if (edit.item() instanceof Datum datum) {
        Discretion.requireToInterpolate(caller, Values.json(datum.value()));
      }
    }
    Snapshot saved = services.hiera().snapshots().current();
    return edits.stream()
        .map(edit -> HieraEdit.of(Discretion.withoutRightGuess(edit, saved)))
        .toList();
  }

  /** Beside a branch, classes are taken on trust, as they may be the branch's own. */
  List<GroupEdit> groups(List<GroupProposal> steps, @Nullable String branch) {
    caller.requireSome(Permission.GROUPS_WRITE);
    return services
        .classifier()
        .groups(caller, branch == null ? Optional.of(services.manifests()) : Optional.empty())
        .preview(
            saved -> {
              GroupTree tree = saved;
              for (GroupProposal step : steps) {
                tree = after(step, tree);
              }
              return tree;
            },
            GroupEdit::between);
  }

  private GroupTree after(GroupProposal step, GroupTree tree) {
    GroupRights rights = new GroupRights(caller, tree);
    Group group =
        TRUE.equals(step.add)
            ? Group.blank(UUID.randomUUID(), step.group, Group.ROOT_ID)
            : rights.readable(step.group);
    if (!TRUE.equals(step.add)) {
      rights.requireToChange(group);
    }
    if (TRUE.equals(step.remove)) {
      return tree.without(group);
    }
    Content content =
        new Content(
            object(step.classes, "classes"),
            object(step.configData, "config_data"),
            object(step.variables, "variables"));
    Discretion.requireToInterpolate(caller, content.configData());
    UUID parent = step.parent == null ? null : rights.readable(step.parent).id();
    return tree.with(
        new GroupChange(
                null, null, parent, step.environment, step.environmentTrumps, step.rule, content)
            .applyTo(group)
            .pinning(requireNonNullElse(step.pin, List.of()))
            .unpinning(requireNonNullElse(step.unpin, List.of())));
  }
}
