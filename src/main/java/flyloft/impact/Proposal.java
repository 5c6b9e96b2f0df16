package flyloft.impact;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.catalog.Scenario;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupTree;
import flyloft.hiera.Address;
import flyloft.hiera.Bodies;
import flyloft.hiera.Edit;
import flyloft.hiera.Item;
import flyloft.hiera.Snapshot;
import flyloft.http.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to analyse, in a form that can wait in the database. It may hold secrets.
 *
 * @param from null for the nodes of every environment
 * @param to null to keep each node's code
 */
public record Proposal(
    @Nullable String from,
    @Nullable String to,
    boolean move,
    boolean evenUncacheable,
    boolean loadsLibraries,
    List<HieraEdit> hiera,
    List<GroupEdit> groups) {
  private static final int MOST_AUDITED = 100;

  /** {@code body} is JSON, or null to remove what is at the address. */
  public record HieraEdit(Address address, @Nullable String body) {
    public static HieraEdit of(Edit edit) {
      Item item = edit.item();
      return new HieraEdit(edit.address(), item == null ? null : Bodies.json(item).toString());
    }

    private Edit toEdit() {
      return new Edit(
          address, body == null ? null : Bodies.read(address, Json.read(body.getBytes(UTF_8))));
    }
  }

  /** A group as it would be. {@code rule} is JSON. */
  public record GroupEdit(
      UUID id,
      String name,
      boolean removed,
      UUID parent,
      @Nullable String environment,
      boolean trumps,
      @Nullable String rule,
      List<String> pins,
      Content content) {

    /** Groups that a change leaves alone are the same objects in both trees. */
    @SuppressWarnings("ReferenceEquality")
    public static List<GroupEdit> between(GroupTree before, GroupTree after) {
      return Stream.concat(
              after.all().stream()
                  .filter(group -> before.find(group.id()).orElse(null) != group)
                  .map(group -> of(group, false)),
              before.all().stream()
                  .filter(group -> after.find(group.id()).isEmpty())
                  .map(group -> of(group, true)))
          .toList();
    }

    private static GroupEdit of(Group group, boolean removed) {
      return new GroupEdit(
          group.id(),
          group.name(),
          removed,
          group.parent(),
          group.environment(),
          group.environmentTrumps(),
          group.rule() == null ? null : group.rule().toString(),
          group.pins(),
          group.content());
    }

    private Group toGroup() {
      return new Group(
          id,
          name,
          "",
          parent,
          environment,
          trumps,
          rule == null ? null : Json.read(rule.getBytes(UTF_8)),
          pins,
          content,
          0,
          Instant.EPOCH);
    }
  }

  /** It names no key or group, as others may read it. */
  String title() {
    List<String> parts = new ArrayList<>();
    if (to != null) {
      parts.add(move ? "moving from " + from + " to " + to : to + " on " + from);
    }
    if (!hiera.isEmpty()) {
      parts.add("a Hiera change");
    }
    if (!groups.isEmpty()) {
      parts.add("a group change");
    }
    return (parts.isEmpty() ? "no change" : String.join(" and ", parts))
        + (to == null && from != null ? " on " + from : "");
  }

  /** Without any value. */
  Map<String, Object> audited() {
    return Map.of(
        "title",
        title(),
        "compiles_uncacheable",
        evenUncacheable,
        "loads_libraries",
        loadsLibraries,
        "hiera",
        hiera.stream().limit(MOST_AUDITED).map(it -> it.address.toString()).toList(),
        "groups",
        groups.stream().limit(MOST_AUDITED).map(GroupEdit::name).toList());
  }

  Scenario appliedTo(Snapshot savedHiera, GroupTree savedGroups, int maxCompiles) {
    Map<UUID, Group> byId = new LinkedHashMap<>();
    savedGroups.all().forEach(group -> byId.put(group.id(), group));
    groups.forEach(
        edit -> byId.compute(edit.id, (id, old) -> edit.removed ? null : edit.toGroup()));
    return new Scenario(
        to,
        move,
        savedHiera,
        hiera.isEmpty()
            ? savedHiera
            : savedHiera.with(hiera.stream().map(HieraEdit::toEdit).toList()),
        savedGroups,
        groups.isEmpty() ? savedGroups : savedGroups.replacedBy(byId.values()),
        evenUncacheable,
        loadsLibraries,
        maxCompiles);
  }

  @Override
  public String toString() {
    return title();
  }
}
