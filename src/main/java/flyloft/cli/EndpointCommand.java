package flyloft.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.api.Binder;
import flyloft.api.Call;
import flyloft.api.Endpoint;
import flyloft.api.Endpoint.Shape;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Slot;
import flyloft.audit.Actor;
import flyloft.ca.Administration;
import flyloft.classify.Classifier;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.deploy.Deploy;
import flyloft.endpoints.Services;
import flyloft.hiera.Hiera;
import flyloft.http.Json;
import flyloft.http.Precondition;
import flyloft.inventory.Inventory;
import flyloft.jobs.Job;
import flyloft.manifests.Manifests;
import flyloft.puppet.SavedSettings;
import flyloft.query.Queries;
import flyloft.secrets.Keyring;
import flyloft.secrets.Secrets;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** An endpoint as a command. It runs in this process, so no server need be up. */
final class EndpointCommand implements Callable<Integer> {
  private final Endpoint<Services> endpoint;
  private final CommandSpec spec;
  private final Map<Slot, ArgSpec> given = new LinkedHashMap<>();

  private EndpointCommand(Endpoint<Services> endpoint, List<String> arguments) {
    this.endpoint = endpoint;
    spec = CommandSpec.wrapWithoutInspection(this);
    spec.usageMessage().description(plain(endpoint.route().summary())).sortOptions(false);
    for (Slot slot : Slot.of(endpoint.input())) {
      String label = slot.name().toUpperCase(Locale.ROOT);
      int place = Math.max(arguments.indexOf(label), arguments.indexOf(label + FileInput.SUFFIX));
      given.put(slot, place < 0 ? option(slot) : argument(slot, place, arguments.get(place)));
    }
    given.values().forEach(spec::add);
    if (endpoint.shape() == Shape.LIST) {
      addOption("--limit", Integer.class, "Shows no more than this many.");
    }
    if (endpoint.isVersioned()
        && endpoint.shape() == Shape.ONE
        && !endpoint.route().method().equals("GET")) {
      addOption("--if-version", Long.class, "Fails if it is no longer at this version.");
    }
    if (endpoint.hasOutput()) {
      addOption("--fields", String.class, "The fields to show, with commas.");
    }
    if (List.of(Job.class, Deploy.class).contains(endpoint.output())
        && endpoint.shape() != Shape.LIST) {
      addOption(
          JobFollowing.OPTION, boolean.class, "Prints its log, and fails unless it succeeds.");
    }
    addOption("--json", boolean.class, "Prints JSON.");
  }

  /** Adds it under the commands that its first words name, making those that are missing. */
  static void addTo(CommandLine root, Endpoint<Services> endpoint) {
    List<String> usage = List.of(endpoint.route().command().split(" "));
    List<String> words = usage.stream().filter(word -> word.matches("[a-z-]+")).toList();
    CommandLine parent = root;
    for (String word : words.subList(0, words.size() - 1)) {
      if (!parent.getSubcommands().containsKey(word)) {
        CommandSpec group = CommandSpec.create();
        group.usageMessage().description(CommandGroups.describe(word));
        parent.addSubcommand(word, group);
      }
      parent = Objects.requireNonNull(parent.getSubcommands().get(word));
    }
    List<String> arguments = usage.subList(words.size(), usage.size());
    parent.addSubcommand(
        words.get(words.size() - 1), new EndpointCommand(endpoint, arguments).spec);
  }

  private static String plain(String description) {
    return description.replace("%", "%%");
  }

  private static ArgSpec argument(Slot slot, int place, String label) {
    return PositionalParamSpec.builder()
        .index(place + (slot.isList() ? "..*" : ""))
        .arity(slot.isList() ? "1..*" : "1")
        .required(true)
        .paramLabel(label)
        .type(slot.isList() ? List.class : String.class)
        .description(plain(slot.doc()) + (label.endsWith(FileInput.SUFFIX) ? FileInput.HELP : ""))
        .build();
  }

  private static ArgSpec option(Slot slot) {
    OptionSpec.Builder option = OptionSpec.builder("--" + slot.name().replace('_', '-'));
    if (slot.secret()) {
      String asked = "Asks for it, or reads standard input. ";
      return option
          .type(boolean.class)
          .hidden(!slot.optional())
          .description(asked + plain(slot.doc()))
          .build();
    }
    option.paramLabel(slot.name().toUpperCase(Locale.ROOT)).required(!slot.optional());
    if (slot.isFlag()) {
      option.arity("0..1").fallbackValue("true").paramLabel("true|false");
    }
    return option
        .type(slot.isList() ? List.class : String.class)
        .description(plain(slot.doc()) + (slot.isList() ? " Repeat it for each." : ""))
        .build();
  }

  private void addOption(String name, Class<?> type, String description) {
    spec.addOption(
        OptionSpec.builder(name)
            .type(type)
            .paramLabel(type == String.class ? "LIST" : "N")
            .description(description)
            .build());
  }

  private <T> T option(String name, T otherwise) {
    return spec.commandLine().getParseResult().matchedOptionValue(name, otherwise);
  }

  @Override
  public Integer call() throws IOException {
    ObjectNode input = input();
    List<String> fields = endpoint.fields(option("--fields", ""));
    Settings settings = ((Main) spec.root().userObject()).settings();
    try (Database database = Database.visit(settings);
        Queries queries = new Queries(settings, database)) {
      Services services = services(settings, database, queries);
      RecordPrinter printer =
          new RecordPrinter(spec.commandLine().getOut(), fields, option("--json", false));
      if (endpoint.shape() == Shape.LIST) {
        printer.list(consumer -> forEachItem(services, input, consumer));
      } else {
        Object result = run(services, input, new Paging(Paging.USUAL, null));
        if (result instanceof Job job && option(JobFollowing.OPTION, false)) {
          CommandLine line = spec.commandLine();
          Job ended =
              JobFollowing.follow(
                  services, job, option("--json", false) ? line.getErr() : line.getOut());
          printer.one(ended);
          return ended.state() == Job.State.SUCCEEDED ? 0 : 1;
        }
        if (result instanceof Deploy deploy && option(JobFollowing.OPTION, false)) {
          return new DeployFollowing(spec.commandLine(), printer)
              .follow(services.deploys(), deploy);
        }
        if (endpoint.hasOutput()) {
          printer.one(result);
        }
      }
    }
    return 0;
  }

  static Services services(Settings settings, Database database, Queries queries) {
    Keyring keyring = Keyring.open(settings, database);
    Inventory inventory = InventoryAction.inventory(settings, database);
    return new Services(
        settings,
        database,
        keyring,
        inventory,
        queries,
        new Manifests(settings),
        new Classifier(
            settings,
            database,
            keyring,
            new Secrets(database, keyring),
            SavedSettings.read(settings)),
        new Hiera(settings, database, keyring),
        () ->
            Optional.of(
                Administration.withoutServer(
                    settings, database, keyring, inventory::deactivateIfKnown)));
  }

  private ObjectNode input() throws IOException {
    ObjectNode input = Json.MAPPER.createObjectNode();
    for (Map.Entry<Slot, ArgSpec> each : given.entrySet()) {
      Slot slot = each.getKey();
      List<String> texts = each.getValue().originalStringValues();
      if (slot.secret()) {
        if (!slot.optional() || Boolean.TRUE.equals(each.getValue().getValue())) {
          input.put(slot.name(), SecretInput.read(slot.name()));
        }
      } else if (each.getValue().isPositional()
          && each.getValue()
              .paramLabel()
              .equals(slot.name().toUpperCase(Locale.ROOT) + FileInput.SUFFIX)) {
        input.set(slot.name(), FileInput.read(texts.get(0)));
      } else if (!texts.isEmpty()) {
        input.set(slot.name(), Binder.fromText(slot, texts));
      }
    }
    return input;
  }

  private Object run(Services services, ObjectNode input, Paging paging) {
    long version = option("--if-version", -1L);
    Precondition precondition =
        new Precondition(version < 0 ? "" : Precondition.etag(() -> version));
    Caller caller = Caller.unlimited(Actor.atTerminal());
    return endpoint.run(services, new Call(caller, paging, precondition, Map.of()), input);
  }

  private void forEachItem(Services services, ObjectNode input, Consumer<Object> consumer) {
    int left = option("--limit", Integer.MAX_VALUE);
    String cursor = null;
    do {
      Page<?> page =
          (Page<?>) run(services, input, new Paging(Math.min(left, Paging.MOST), cursor));
      page.items().forEach(consumer);
      left -= page.items().size();
      cursor = page.next();
    } while (cursor != null && left > 0);
  }
}
