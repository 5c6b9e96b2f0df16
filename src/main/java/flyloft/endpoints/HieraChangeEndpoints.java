package flyloft.endpoints;

import static flyloft.access.Permission.HIERA_READ;
import static flyloft.access.Permission.HIERA_WRITE;
import static flyloft.endpoints.HieraChange.KEY;
import static flyloft.endpoints.HieraChange.LEVEL;
import static flyloft.endpoints.HieraChange.MESSAGE;
import static flyloft.endpoints.HieraChange.PREVIEW;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.hiera.Address;
import flyloft.hiera.Bodies;
import flyloft.hiera.Datum;
import flyloft.hiera.Edit;
import flyloft.hiera.Editor;
import flyloft.hiera.History;
import flyloft.hiera.Item;
import flyloft.hiera.Key;
import flyloft.hiera.KeyAccess;
import flyloft.hiera.Revision;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.hiera.model.Model;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** /hiera/changes and /hiera/history */
final class HieraChangeEndpoints {
  record HieraSetting(
      @Doc(LEVEL) String level, @Doc(KEY) String key, @Doc("Any JSON.") JsonNode value) {}

  record HieraLevelSetting(
      @Doc(HieraLevelEndpoints.TEMPLATE) String template,
      @Doc(HieraLevelEndpoints.PRIORITY) @Nullable Integer priority,
      @Doc(HieraLevelEndpoints.DESCRIPTION) @Nullable String description) {}

  record HieraKeySetting(
      @Doc(KEY) String key,
      @Doc(HieraKeyEndpoints.DESCRIPTION) @Nullable String description,
      @Doc(HieraKeyEndpoints.SENSITIVE) @Nullable Boolean sensitive,
      @Doc(HieraKeyEndpoints.DEPRECATED) @Nullable String deprecated,
      @Doc(HieraKeyEndpoints.MERGE) @Nullable JsonNode merge,
      @Doc(HieraKeyEndpoints.CONVERT_TO) @Nullable JsonNode convertTo,
      @Doc(HieraModelEndpoints.SCHEMA) @Nullable JsonNode schema,
      @Doc(HieraModelEndpoints.TYPE) @Nullable String type,
      @Doc(HieraModelEndpoints.PLUGIN) @Nullable String plugin)
      implements HieraKeyEndpoints.Declaration {}

  record HieraChanges(
      @Doc("Levels to add or change.") @Nullable List<HieraLevelSetting> levels,
      @Doc("Keys to declare or change.") @Nullable List<HieraKeySetting> keys,
      @Doc("Values to remove.") @Nullable List<HieraValueEndpoints.HieraPlace> unset,
      @Doc("Values to set.") @Nullable List<HieraSetting> set) {}

  private record Wanted(
      @Doc("Lists named levels, keys, unset and set.") HieraChanges changes,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Filter(
      @Doc("Only this key's. A grant for some keys needs it.") @Nullable String key,
      @Doc("Only this level's.") @Nullable String level,
      @Doc("Only this change's.") @Nullable Long version,
      @Doc("Only changes before this version.") @Nullable Long before) {}

  private record Back(
      @Doc("The version to go back to.") long version,
      @Doc("Only this key.") @Nullable String key,
      @Doc("Only this level.") @Nullable String level,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Undone(
      @Doc("The version that the change made.") long version,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  record HieraRevision(
      long version,
      Instant at,
      String author,
      Address.Kind kind,
      String key,
      String level,
      @Doc("Set, removed, or set to a sensitive value.") Deed deed,
      @Doc("The value, or the declaration. Null unless it was plainly set.") JsonNode value,
      String message) {}

  enum Deed {
    SET,
    REMOVED,
    SENSITIVE
  }

  private record Cursor(long version, Address address) {
    private static Cursor read(String text) {
      String[] parts = text.split("\t", -1);
      return new Cursor(
          Long.parseLong(parts[0]),
          new Address(Address.Kind.valueOf(parts[1]), parts[2], parts[3]));
    }
  }

  private HieraChangeEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("POST /hiera/changes", HIERA_WRITE, "Makes several changes, all or none.")
            .applyingLimits()
            .command("hiera apply CHANGES_FILE")
            .answers(Wanted.class, HieraChange.class, HieraChangeEndpoints::apply),
        Route.of("GET /hiera/history", HIERA_READ, "Lists who changed what, the newest first.")
            .applyingLimits()
            .command("hiera history")
            .lists(Filter.class, HieraRevision.class, HieraChangeEndpoints::history),
        Route.of("POST /hiera/rollback", HIERA_WRITE, "Puts things as they were at a version.")
            .applyingLimits()
            .command("hiera rollback VERSION")
            .answers(Back.class, HieraChange.class, HieraChangeEndpoints::rollback),
        Route.of("POST /hiera/revert", HIERA_WRITE, "Undoes one change.")
            .applyingLimits()
            .command("hiera revert VERSION")
            .answers(Undone.class, HieraChange.class, HieraChangeEndpoints::revert));
  }

  private static HieraChange apply(Services services, Call call, Wanted in) {
    return HieraChange.make(services, call, "apply", in, plan(call.caller(), in.changes));
  }

  static Editor.Plan plan(Caller caller, HieraChanges changes) {
    each(changes.unset).forEach(it -> KeyAccess.require(caller, HIERA_WRITE, it.key()));
    return (tx, now) -> edits(now, changes);
  }

  private static List<Edit> edits(Snapshot now, HieraChanges in) {
    List<Edit> edits = new ArrayList<>();
    for (HieraLevelSetting it : each(in.levels)) {
      edits.add(
          Edit.put(
              HieraLevelEndpoints.changed(
                  now.with(edits), it.template, it.priority, it.description)));
    }
    each(in.keys).forEach(it -> edits.add(Edit.put(declared(now.key(it.key), it))));
    for (HieraValueEndpoints.HieraPlace it : each(in.unset)) {
      edits.add(Edit.remove(HieraValueEndpoints.existing(now, it.level(), it.key()).address()));
    }
    each(in.set)
        .forEach(it -> edits.add(Edit.put(new Datum(it.level, it.key, Values.of(it.value)))));
    Set<Address> seen = new HashSet<>();
    for (Edit edit : edits) {
      if (!seen.add(edit.address())) {
        throw Problem.invalid("The changes name %.500s twice".formatted(edit.address()));
      }
    }
    return edits;
  }

  private static <T> List<T> each(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  private static Key declared(Key old, HieraKeySetting in) {
    Key key = HieraKeyEndpoints.changed(old, in);
    if (Stream.of(in.schema != null, in.type != null, in.plugin != null).filter(it -> it).count()
        > 1) {
      throw Problem.invalid("Give '%.200s' only one of schema, type and plugin".formatted(in.key));
    } else if (in.schema != null) {
      return key.withModel(Model.schema(in.schema));
    } else if (in.type != null) {
      return key.withModel(Model.type(in.type));
    }
    return in.plugin == null ? key : key.withModel(Model.plugin(in.plugin));
  }

  private static void requireOn(Call call, Permission permission, @Nullable String key) {
    if (key == null) {
      call.caller().require(permission);
    } else {
      KeyAccess.require(call.caller(), permission, key);
    }
  }

  private static Page<HieraRevision> history(Services services, Call call, Filter in) {
    requireOn(call, HIERA_READ, in.key);
    Paging paging = call.paging();
    // Every address sorts after this one, so the page begins with all of that version.
    Cursor first =
        new Cursor(
            in.before == null ? Long.MAX_VALUE : Math.max(in.before, 1) - 1, Address.ofKey(""));
    Cursor last = paging.after(Cursor::read, first);
    History.Filter filter = new History.Filter(in.key, in.level, in.version);
    return paging.page(
        services.hiera().history().list(filter, last.version, last.address, paging.rows()).stream()
            .map(HieraChangeEndpoints::shown)
            .toList(),
        it -> it.version + "\t" + it.kind.name() + "\t" + it.key + "\t" + it.level);
  }

  private static HieraRevision shown(Revision revision) {
    Address address = revision.edit().address();
    Item item = revision.edit().item();
    Deed deed = revision.sealed() ? Deed.SENSITIVE : Deed.SET;
    return new HieraRevision(
        revision.version(),
        revision.at(),
        revision.author(),
        address.kind(),
        address.key(),
        address.level(),
        item == null ? Deed.REMOVED : deed,
        item == null || revision.sealed() ? Values.json(null) : Bodies.json(item),
        revision.message());
  }

  private static HieraChange rollback(Services services, Call call, Back in) {
    requireOn(call, HIERA_WRITE, in.key);
    Editor.Plan plan = services.hiera().history().rollback(in.version, in.key, in.level);
    return HieraChange.make(services, call, "rollback", in, plan);
  }

  private static HieraChange revert(Services services, Call call, Undone in) {
    Editor.Plan plan = services.hiera().history().revert(in.version);
    return HieraChange.make(services, call, "revert", in, plan);
  }
}
