package flyloft.endpoints;

import static flyloft.access.Permission.HIERA_MANAGE;
import static flyloft.access.Permission.HIERA_READ;
import static flyloft.endpoints.HieraChange.KEY;
import static flyloft.endpoints.HieraChange.MESSAGE;
import static flyloft.endpoints.HieraChange.PREVIEW;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.hiera.Bodies;
import flyloft.hiera.Edit;
import flyloft.hiera.Entry;
import flyloft.hiera.Key;
import flyloft.hiera.KeyAccess;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.hiera.model.Model;
import flyloft.http.Problem;
import flyloft.http.Versioned;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** /hiera/keys */
final class HieraKeyEndpoints {
  static final String DESCRIPTION = "What it is for.";
  static final String SENSITIVE = "Encrypts its values, and looks them up as Sensitive.";
  static final String DEPRECATED = "What to tell those who use it. Empty text takes it back.";
  static final String MERGE =
      "As in lookup_options: first, unique, hash, deep or a hash. Empty text takes it back.";
  static final String CONVERT_TO = "As in lookup_options. Empty text takes it back.";

  /** What may be said of a key, apart from its model. Null keeps what is there. */
  interface Declaration {
    @Nullable String description();

    @Nullable Boolean sensitive();

    @Nullable String deprecated();

    @Nullable JsonNode merge();

    @Nullable JsonNode convertTo();
  }

  private record Filter(
      @Doc("Only those whose name holds this.") @Nullable String search,
      @Doc("Only the deprecated ones, or only the others.") @Nullable Boolean deprecated) {}

  private record Named(@Doc(KEY) String key) {}

  private record Wanted(
      @Doc(KEY) String key,
      @Doc(DESCRIPTION) @Nullable String description,
      @Doc(SENSITIVE) @Nullable Boolean sensitive,
      @Doc(DEPRECATED) @Nullable String deprecated,
      @Doc(MERGE) @Nullable JsonNode merge,
      @Doc(CONVERT_TO) @Nullable JsonNode convertTo,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms, Declaration {}

  private record Unwanted(
      @Doc(KEY) String key,
      @Doc("Also removes its values at every level.") @Nullable Boolean withValues,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  record HieraKey(
      String key,
      @Doc("How many levels have a value.") int values,
      @Doc("The kind of its model.") Model.@Nullable Kind model,
      boolean sensitive,
      @Nullable String deprecated,
      JsonNode options,
      String description,
      @Doc("Hiera's version when this was read.") long version)
      implements Versioned {

    private static HieraKey of(Snapshot snapshot, Entry entry) {
      Key key = entry.key();
      Model model = key.model();
      return new HieraKey(
          key.name(),
          entry.data().size(),
          model == null ? null : model.kind(),
          key.sensitive(),
          key.deprecated(),
          Values.json(key.options()),
          key.description(),
          snapshot.version());
    }
  }

  private HieraKeyEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /hiera/keys", HIERA_READ, "Lists the keys that are declared or have values.")
            .applyingLimits()
            .command("hiera key list")
            .lists(Filter.class, HieraKey.class, HieraKeyEndpoints::list),
        Route.of("GET /hiera/keys/{key}", HIERA_READ, "Shows what is declared about a key.")
            .applyingLimits()
            .command("hiera key show KEY")
            .answers(Named.class, HieraKey.class, HieraKeyEndpoints::show),
        Route.of("PATCH /hiera/keys/{key}", HIERA_MANAGE, "Declares a key, or changes it.")
            .applyingLimits()
            .command("hiera key set KEY")
            .answers(Wanted.class, HieraChange.class, HieraKeyEndpoints::set),
        Route.of("DELETE /hiera/keys/{key}", HIERA_MANAGE, "Removes a key's declaration.")
            .applyingLimits()
            .command("hiera key remove KEY")
            .answers(Unwanted.class, HieraChange.class, HieraKeyEndpoints::remove));
  }

  private static Page<HieraKey> list(Services services, Call call, Filter in) {
    Snapshot snapshot = services.hiera().snapshots().current();
    Paging paging = call.paging();
    String after = paging.after();
    return paging.page(
        snapshot.entries().stream()
            .map(Entry::key)
            .filter(key -> key.name().compareTo(after) > 0)
            .filter(key -> in.search == null || key.name().contains(in.search))
            .filter(key -> in.deprecated == null || in.deprecated == (key.deprecated() != null))
            .filter(key -> KeyAccess.has(call.caller(), HIERA_READ, key.name()))
            .sorted(Comparator.comparing(Key::name))
            .limit(paging.rows())
            .map(key -> HieraKey.of(snapshot, existing(snapshot, key.name())))
            .toList(),
        HieraKey::key);
  }

  private static HieraKey show(Services services, Call call, Named in) {
    KeyAccess.require(call.caller(), HIERA_READ, in.key);
    Snapshot snapshot = services.hiera().snapshots().current();
    return HieraKey.of(snapshot, existing(snapshot, in.key));
  }

  private static Entry existing(Snapshot snapshot, String key) {
    Entry entry = snapshot.entry(key);
    if (entry == null) {
      throw Problem.notFound("There is no key '%.200s'".formatted(key));
    }
    return entry;
  }

  private static HieraChange set(Services services, Call call, Wanted in) {
    return HieraChange.make(
        services,
        call,
        "set-key",
        in,
        (tx, now) -> List.of(Edit.put(changed(now.key(in.key), in))));
  }

  static Key changed(Key old, Declaration in) {
    ObjectNode options = (ObjectNode) Values.json(old.options());
    option(options, "merge", in.merge());
    option(options, "convert_to", in.convertTo());
    String deprecated = in.deprecated() == null ? old.deprecated() : in.deprecated();
    return new Key(
        old.name(),
        Objects.requireNonNullElse(in.description(), old.description()),
        Objects.requireNonNullElse(in.sensitive(), old.sensitive()),
        "".equals(deprecated) ? null : deprecated,
        Bodies.options(options),
        old.model());
  }

  private static void option(ObjectNode options, String name, @Nullable JsonNode value) {
    if (value != null) {
      options.set(name, "".equals(value.textValue()) ? options.nullNode() : value);
    }
  }

  private static HieraChange remove(Services services, Call call, Unwanted in) {
    KeyAccess.require(call.caller(), HIERA_MANAGE, in.key);
    return HieraChange.make(
        services,
        call,
        "remove-key",
        in,
        (tx, now) -> {
          Entry entry = existing(now, in.key);
          List<Edit> edits = new ArrayList<>(List.of(Edit.remove(entry.key().address())));
          if (Boolean.TRUE.equals(in.withValues)) {
            entry.data().values().forEach(datum -> edits.add(Edit.remove(datum.address())));
          }
          return edits;
        });
  }
}
