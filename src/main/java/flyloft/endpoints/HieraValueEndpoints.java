package flyloft.endpoints;

import static flyloft.access.Permission.HIERA_READ;
import static flyloft.access.Permission.HIERA_WRITE;
import static flyloft.endpoints.HieraChange.KEY;
import static flyloft.endpoints.HieraChange.LEVEL;
import static flyloft.endpoints.HieraChange.MESSAGE;
import static flyloft.endpoints.HieraChange.PREVIEW;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.hiera.Address;
import flyloft.hiera.Datum;
import flyloft.hiera.Edit;
import flyloft.hiera.KeyAccess;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.http.Problem;
import flyloft.http.Versioned;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** /hiera/value and /hiera/values. A sensitive value only ever goes in. */
final class HieraValueEndpoints {
  private record Filter(
      @Doc("Only this level's.") @Nullable String level,
      @Doc("Only this key's.") @Nullable String key) {}

  record HieraPlace(@Doc(LEVEL) String level, @Doc(KEY) String key) {}

  private record Wanted(
      @Doc(LEVEL) String level,
      @Doc(KEY) String key,
      @Doc("Any JSON. On a command line, what is not JSON is a string.") JsonNode value,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Secret(
      @Doc(LEVEL) String level,
      @Doc(KEY) String key,
      @Doc(value = "The text.", secret = true) String value,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Unwanted(
      @Doc(LEVEL) String level,
      @Doc(KEY) String key,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  record HieraValue(
      String key,
      String level,
      @Doc("Null if it is sensitive.") JsonNode value,
      boolean sensitive,
      @Doc("Hiera's version when this was read.") long version)
      implements Versioned {

    private static HieraValue of(Snapshot snapshot, Datum datum) {
      boolean sensitive = snapshot.key(datum.key()).sensitive();
      JsonNode shown = Values.json(sensitive ? null : datum.value());
      return new HieraValue(datum.key(), datum.level(), shown, sensitive, snapshot.version());
    }
  }

  private HieraValueEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /hiera/values", HIERA_READ, "Lists values as they are stored.")
            .applyingLimits()
            .command("hiera list")
            .lists(Filter.class, HieraValue.class, HieraValueEndpoints::list),
        Route.of("GET /hiera/value", HIERA_READ, "Shows a key's value at one level.")
            .applyingLimits()
            .command("hiera get LEVEL KEY")
            .answers(HieraPlace.class, HieraValue.class, HieraValueEndpoints::get),
        Route.of("PUT /hiera/value", HIERA_WRITE, "Sets a key's value at one level.")
            .applyingLimits()
            .command("hiera set LEVEL KEY VALUE")
            .answers(Wanted.class, HieraChange.class, HieraValueEndpoints::set),
        Route.of("PUT /hiera/secret", HIERA_WRITE, "Sets a value, and makes its key sensitive.")
            .applyingLimits()
            .command("hiera set-secret LEVEL KEY")
            .answers(Secret.class, HieraChange.class, HieraValueEndpoints::setSecret),
        Route.of("DELETE /hiera/value", HIERA_WRITE, "Removes a key's value from one level.")
            .applyingLimits()
            .command("hiera unset LEVEL KEY")
            .answers(Unwanted.class, HieraChange.class, HieraValueEndpoints::unset));
  }

  private static Page<HieraValue> list(Services services, Call call, Filter in) {
    Snapshot snapshot = services.hiera().snapshots().current();
    Paging paging = call.paging();
    String after = paging.after();
    return paging.page(
        snapshot.entries().stream()
            .filter(entry -> in.key == null || in.key.equals(entry.key().name()))
            .filter(entry -> KeyAccess.has(call.caller(), HIERA_READ, entry.key().name()))
            .flatMap(entry -> entry.data().values().stream())
            .filter(datum -> in.level == null || in.level.equals(datum.level()))
            .map(datum -> Map.entry(place(datum.key(), datum.level()), datum))
            .filter(placed -> placed.getKey().compareTo(after) > 0)
            .sorted(Map.Entry.comparingByKey())
            .limit(paging.rows())
            .map(placed -> HieraValue.of(snapshot, placed.getValue()))
            .toList(),
        value -> place(value.key, value.level));
  }

  // No name holds a control character.
  private static String place(String key, String level) {
    return key + "\t" + level;
  }

  private static HieraValue get(Services services, Call call, HieraPlace in) {
    KeyAccess.require(call.caller(), HIERA_READ, in.key);
    Snapshot snapshot = services.hiera().snapshots().current();
    return HieraValue.of(snapshot, existing(snapshot, in.level, in.key));
  }

  static Datum existing(Snapshot snapshot, String level, String key) {
    Datum datum = snapshot.datum(level, key);
    if (datum == null) {
      throw Problem.notFound("There is no value for %.500s".formatted(Address.ofValue(level, key)));
    }
    return datum;
  }

  private static HieraChange set(Services services, Call call, Wanted in) {
    Edit edit = Edit.put(new Datum(in.level, in.key, Values.of(in.value)));
    return HieraChange.make(services, call, "set", in, (tx, now) -> List.of(edit));
  }

  private static HieraChange setSecret(Services services, Call call, Secret in) {
    if (in.value.isEmpty()) {
      throw Problem.invalid("'value' is empty");
    }
    Edit edit = Edit.put(new Datum(in.level, in.key, in.value));
    return HieraChange.make(
        services,
        call,
        "set",
        in,
        (tx, now) ->
            now.key(in.key).sensitive()
                ? List.of(edit)
                : List.of(Edit.put(now.key(in.key).withSensitive(true)), edit));
  }

  private static HieraChange unset(Services services, Call call, Unwanted in) {
    KeyAccess.require(call.caller(), HIERA_WRITE, in.key);
    return HieraChange.make(
        services,
        call,
        "unset",
        in,
        (tx, now) -> List.of(Edit.remove(existing(now, in.level, in.key).address())));
  }
}
