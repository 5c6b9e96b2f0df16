package flyloft.hiera.transfer;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.hiera.Address;
import flyloft.hiera.Bodies;
import flyloft.hiera.Entry;
import flyloft.hiera.Item;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The file of an export that holds what hiera.yaml cannot: priorities, and what keys declare. */
final class Declarations {
  static final String FILE = "flyloft.yaml";

  /** A level of an export that gives stock Puppet the keys' options. An import skips it. */
  static final String OPTIONS_LEVEL = "flyloft-lookup-options";

  private Declarations() {}

  static Map<String, Object> of(Snapshot snapshot) {
    Map<String, @Nullable Object> levels = new LinkedHashMap<>();
    snapshot.levels().forEach(level -> levels.put(level.template(), Values.of(Bodies.json(level))));
    Map<String, @Nullable Object> keys = new TreeMap<>();
    snapshot.entries().stream()
        .filter(Entry::isDeclared)
        .forEach(entry -> keys.put(entry.key().name(), Values.of(Bodies.json(entry.key()))));
    return new TreeMap<>(Map.of("levels", levels, "keys", keys));
  }

  static Map<Address, Item> read(Path path) throws IOException {
    DataFile file = DataFile.read(path, Location.Backend.YAML);
    Map<Address, Item> items = new HashMap<>();
    add(path, file.values().get("levels"), Address::ofLevel, items);
    add(path, file.values().get("keys"), Address::ofKey, items);
    return items;
  }

  private static void add(
      Path path, @Nullable Object part, Function<String, Address> at, Map<Address, Item> items) {
    if (!(part instanceof Map<?, ?> hash)) {
      throw Problem.invalid(path + " must hold the hashes levels and keys, as an export does");
    }
    hash.forEach(
        (name, value) -> {
          Address address = at.apply(name.toString());
          JsonNode body = Values.json(value);
          JsonNode model = body.path("model");
          boolean whole =
              model.path("kind").asText().matches("SCHEMA|TYPE|PLUGIN")
                  && model.size() == 3
                  && model.path("definition").isTextual()
                  && model.path("origin").isTextual();
          if (!body.isObject() || (body.hasNonNull("model") && !whole)) {
            throw Problem.invalid(path + ": the " + address + " is not as an export writes it");
          }
          items.put(address, Bodies.read(address, body));
        });
  }
}
