package flyloft.adapters.pe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.AllowList;
import flyloft.access.AllowLists;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupRights;
import flyloft.classify.GroupTree;
import flyloft.classify.Place;
import flyloft.classify.Place.Kind;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The allow-lists, shown as the three groups in which Puppet Enterprise keeps them. They are in no
 * tree, so they give no node anything, and no other change of groups can touch them.
 */
record BuiltInGroups(AllowLists allowLists) {
  /** Where one list is shown. */
  enum BuiltIn {
    CA(
        "PE Certificate Authority",
        AllowList.CA,
        Kind.CONFIG_DATA,
        "certificate_authority",
        "client_whitelist"),
    CONSOLE("PE Console", AllowList.CLASSIFIER, Kind.PARAMETER, "console", "whitelisted_certnames"),
    PUPPETDB(
        "PE PuppetDB", AllowList.PUPPETDB, Kind.PARAMETER, "puppetdb", "whitelisted_certnames");

    final String title;
    final AllowList list;
    private final Kind kind;
    private final String owner;
    private final String parameter;

    BuiltIn(String title, AllowList list, Kind kind, String profile, String parameter) {
      this.title = title;
      this.list = list;
      this.kind = kind;
      owner = "puppet_enterprise::profile::" + profile;
      this.parameter = parameter;
    }

    UUID id() {
      return UUID.nameUUIDFromBytes(title.getBytes(UTF_8));
    }

    Place place() {
      return new Place(kind, owner, parameter);
    }

    static Optional<BuiltIn> withId(UUID id) {
      return Stream.of(values()).filter(it -> it.id().equals(id)).findFirst();
    }

    static Optional<BuiltIn> named(String name) {
      return Stream.of(values()).filter(it -> it.title.equals(name)).findFirst();
    }
  }

  Group group(BuiltIn builtIn) {
    return group(builtIn, allowLists.state(builtIn.list));
  }

  private static Group group(BuiltIn builtIn, AllowLists.State state) {
    return new Group(
        builtIn.id(),
        builtIn.title,
        "Holds no node. It shows the allow-list '" + builtIn.list + "'.",
        Group.ROOT_ID,
        null,
        false,
        null,
        List.of(),
        Content.of(
            Map.of(
                new Place(Kind.CLASS, builtIn.owner, ""),
                BooleanNode.TRUE,
                builtIn.place(),
                Json.MAPPER.valueToTree(state.certnames()))),
        state.serialNumber(),
        state.lastEdited());
  }

  /** Takes the permission to change the root, and those that the list lends. */
  Group edit(GroupRights rights, BuiltIn builtIn, UnaryOperator<Group> edit) {
    rights.requireToChange(rights.tree().root());
    return group(
        builtIn,
        allowLists.edit(
            rights.caller(),
            builtIn.list,
            state -> {
              Group old = group(builtIn, state);
              Group wanted = edit.apply(old);
              if (!allButTheList(rights.tree(), builtIn, old)
                  .equals(allButTheList(rights.tree(), builtIn, wanted))) {
                throw unchangeable(builtIn);
              }
              ObjectNode list = Json.MAPPER.createObjectNode();
              list.set(builtIn.parameter, wanted.content().places().get(builtIn.place()));
              return new Sent(list).texts(builtIn.parameter);
            }));
  }

  private static List<Object> allButTheList(GroupTree tree, BuiltIn builtIn, Group group) {
    Map<Place, JsonNode> places = group.content().places();
    places.remove(builtIn.place());
    return List.of(
        group.name(),
        group.parent(),
        GroupEnvironment.of(tree, group),
        PinnedRule.of(group),
        places);
  }

  static Problem unchangeable(BuiltIn builtIn) {
    return Refusals.of(
        422,
        "built-in-group",
        "The group '%s' is built in. Only its %s can change"
            .formatted(builtIn.title, builtIn.place()));
  }
}
