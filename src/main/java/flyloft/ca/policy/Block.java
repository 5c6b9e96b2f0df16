package flyloft.ca.policy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import flyloft.config.SettingException;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/** A block of settings that has no entry among the defaults, such as one outside check. */
record Block(String path, Config config) {
  Block allowing(Set<String> known) {
    for (String name : config.root().keySet()) {
      if (!known.contains(name)) {
        throw wrong(name, "there is no such setting; beside it are " + new TreeSet<>(known));
      }
    }
    return this;
  }

  boolean has(String name) {
    return config.hasPath(name);
  }

  boolean flag(String name) {
    return has(name) && read(name, "true or false", () -> config.getBoolean(name));
  }

  Optional<Integer> count(String name) {
    if (has(name) && !config.getValue(name).unwrapped().toString().matches("\\d{1,6}")) {
      throw wrong(name, "give a whole number");
    }
    return text(name, Integer::valueOf);
  }

  <T> Optional<T> text(String name, Function<String, T> parse) {
    return has(name) ? Optional.of(required(name, parse)) : Optional.empty();
  }

  <T> T required(String name, Function<String, T> parse) {
    return read(name, "a string", () -> parse.apply(config.getString(name)));
  }

  <T> Optional<List<T>> texts(String name, Function<String, T> parse) {
    Supplier<List<T>> reader = () -> config.getStringList(name).stream().map(parse).toList();
    return has(name) ? Optional.of(read(name, "a list of strings", reader)) : Optional.empty();
  }

  Map<String, String> map(String name) {
    Map<String, String> values = new TreeMap<>();
    if (has(name)) {
      read(name, "a block", () -> config.getObject(name))
          .forEach((key, value) -> values.put(key, String.valueOf(value.unwrapped())));
    }
    return values;
  }

  List<Block> blocks(String name) {
    List<Block> blocks = new ArrayList<>();
    if (has(name)) {
      for (Config each : read(name, "a list of blocks", () -> config.getConfigList(name))) {
        blocks.add(new Block(path + "." + name + "[" + blocks.size() + "]", each));
      }
    }
    return blocks;
  }

  private <T> T read(String name, String wanted, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (ConfigException e) {
      throw wrong(name, "give " + wanted);
    } catch (Problem problem) {
      throw wrong(name, problem.getMessage());
    }
  }

  SettingException wrong(String name, String complaint) {
    return new SettingException(path + "." + name, complaint);
  }
}
