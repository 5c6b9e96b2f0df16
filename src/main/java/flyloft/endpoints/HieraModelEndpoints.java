package flyloft.endpoints;

import static flyloft.access.Permission.HIERA_MANAGE;
import static flyloft.access.Permission.HIERA_READ;
import static flyloft.endpoints.HieraChange.KEY;
import static flyloft.endpoints.HieraChange.MESSAGE;
import static flyloft.endpoints.HieraChange.PREVIEW;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.hiera.Derivation;
import flyloft.hiera.Edit;
import flyloft.hiera.KeyAccess;
import flyloft.hiera.Snapshot;
import flyloft.hiera.model.Model;
import flyloft.http.Problem;
import flyloft.http.Versioned;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /hiera/keys/{key}/model and its kin */
final class HieraModelEndpoints {
  static final String SCHEMA = "A JSON Schema.";
  static final String TYPE = "A Puppet type without aliases, such as Integer[1, 65535].";
  static final String PLUGIN = "A plugin's name.";
  static final String ENVIRONMENT = "Whose code to read. Default: the server's own.";

  private record Named(@Doc(KEY) String key) {}

  private record Schema(
      @Doc(KEY) String key,
      @Doc(SCHEMA) JsonNode schema,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Type(
      @Doc(KEY) String key,
      @Doc(TYPE) String type,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Plugin(
      @Doc(KEY) String key,
      @Doc(PLUGIN) String plugin,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Derived(
      @Doc(KEY) String key,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record AllDerived(
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Unwanted(
      @Doc(KEY) String key,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  record HieraModel(
      Model.Kind kind,
      @Doc("The schema, the type or the plugin's name.") JsonNode definition,
      @Doc("The environment that a type was derived from, or empty.") String origin,
      @Doc("Hiera's version when this was read.") long version)
      implements Versioned {}

  record HieraPlugin(String name) {}

  private HieraModelEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /hiera/keys/{key}/model", HIERA_READ, "Shows a key's model.")
            .applyingLimits()
            .command("hiera model show KEY")
            .answers(Named.class, HieraModel.class, HieraModelEndpoints::show),
        route("PUT /hiera/keys/{key}/model/schema", "Makes a JSON Schema a key's model.")
            .command("hiera model set KEY SCHEMA_FILE")
            .answers(
                Schema.class,
                HieraChange.class,
                (services, call, in) -> set(services, call, in, in.key, Model.schema(in.schema))),
        route("PUT /hiera/keys/{key}/model/type", "Makes a Puppet type a key's model.")
            .command("hiera model type KEY TYPE")
            .answers(
                Type.class,
                HieraChange.class,
                (services, call, in) -> set(services, call, in, in.key, Model.type(in.type))),
        route("PUT /hiera/keys/{key}/model/plugin", "Makes a Java plugin a key's model.")
            .command("hiera model plugin KEY PLUGIN")
            .answers(
                Plugin.class,
                HieraChange.class,
                (services, call, in) -> set(services, call, in, in.key, Model.plugin(in.plugin))),
        route(
                "PUT /hiera/keys/{key}/model/derived",
                "Takes a key's model from its class parameter.")
            .command("hiera model derive KEY")
            .answers(Derived.class, HieraChange.class, HieraModelEndpoints::derive),
        Route.of(
                "POST /hiera/derived-models",
                HIERA_MANAGE,
                "Derives a model for each key that has no other.")
            .command("hiera model derive-all")
            .answers(AllDerived.class, HieraChange.class, HieraModelEndpoints::deriveAll),
        route("DELETE /hiera/keys/{key}/model", "Leaves a key without a model.")
            .command("hiera model remove KEY")
            .answers(Unwanted.class, HieraChange.class, HieraModelEndpoints::remove),
        route("GET /hiera/plugins", "Lists the plugins that are loaded.")
            .command("hiera model plugins")
            .lists(Nothing.class, HieraPlugin.class, HieraModelEndpoints::plugins));
  }

  private static Route route(String request, String summary) {
    return Route.of(request, HIERA_MANAGE, summary).applyingLimits();
  }

  private static HieraModel show(Services services, Call call, Named in) {
    KeyAccess.require(call.caller(), HIERA_READ, in.key);
    Snapshot snapshot = services.hiera().snapshots().current();
    Model model = existing(snapshot, in.key);
    return new HieraModel(model.kind(), model.shown(), model.origin(), snapshot.version());
  }

  private static Model existing(Snapshot snapshot, String key) {
    Model model = snapshot.key(key).model();
    if (model == null) {
      throw Problem.notFound("The key '%.200s' has no model".formatted(key));
    }
    return model;
  }

  private static HieraChange set(
      Services services, Call call, HieraChange.Terms terms, String key, Model model) {
    return HieraChange.make(
        services,
        call,
        "set-model",
        terms,
        (tx, now) -> List.of(Edit.put(now.key(key).withModel(model))));
  }

  private static HieraChange remove(Services services, Call call, Unwanted in) {
    KeyAccess.require(call.caller(), HIERA_MANAGE, in.key);
    return HieraChange.make(
        services,
        call,
        "remove-model",
        in,
        (tx, now) -> {
          Object unused = existing(now, in.key);
          return List.of(Edit.put(now.key(in.key).withModel(null)));
        });
  }

  private static HieraChange derive(Services services, Call call, Derived in) {
    KeyAccess.require(call.caller(), HIERA_MANAGE, in.key);
    Derivation code = new Derivation(services.manifests(), in.environment);
    return HieraChange.make(
        services, call, "set-model", in, (tx, now) -> List.of(code.one(now, in.key)));
  }

  private static HieraChange deriveAll(Services services, Call call, AllDerived in) {
    Derivation code = new Derivation(services.manifests(), in.environment);
    return HieraChange.make(services, call, "set-model", in, (tx, now) -> code.all(now));
  }

  private static Page<HieraPlugin> plugins(Services services, Call call, Nothing in) {
    Paging paging = call.paging();
    String after = paging.after();
    return paging.page(
        services.hiera().models().pluginNames().stream()
            .filter(name -> name.compareTo(after) > 0)
            .map(HieraPlugin::new)
            .toList(),
        HieraPlugin::name);
  }
}
