package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.code.CodeSnapshot;
import flyloft.code.CodeUse;
import flyloft.code.Dependency;
import flyloft.hiera.lookup.Answers;
import flyloft.hiera.lookup.Questions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a trace's inputs apart, into the single facts, files and keys that it read in a world. */
record Readings(ThisServer server, World world, JsonNode facts) {
  List<Reading> of(List<Input> inputs) {
    return inputs.stream().flatMap(this::of).toList();
  }

  private Stream<Reading> of(Input input) {
    Optional<Input.Type> known =
        Arrays.stream(Input.Type.values()).filter(it -> it.label.equals(input.type())).findAny();
    return known.stream().flatMap(type -> of(type, input));
  }

  private Stream<Reading> of(Input.Type type, Input input) {
    return switch (type) {
      case CODE -> code(input);
      case HIERA -> Stream.concat(hieraKeys(input), hieraOptions(input));
      case VARIABLES ->
          input.keys().stream()
              .map(key -> new Reading(type.label, variable(key), mark(type, key), parts(key)));
      case CLASSIFIER ->
          each(
              type, input, key -> key.equals(Classified.NODE) ? "groups and ENC" : "external data");
      case EXPORTS ->
          each(
              type, input, key -> key.get(0) + (key.get(2).equals("null") ? "" : " " + key.get(2)));
      case SETTINGS -> each(type, input, key -> key.isEmpty() ? "every setting" : key.get(0));
      case PATHS, COMMANDS, QUERIES -> each(type, input, key -> key.get(0));
      default -> Stream.of(new Reading(type.label, "", input.digest().hashCode(), null));
    };
  }

  private Stream<Reading> each(Input.Type type, Input input, Function<List<String>, String> name) {
    return input.keys().stream()
        .map(key -> new Reading(type.label, name.apply(key), mark(type, key), null));
  }

  private int mark(Input.Type type, List<String> key) {
    return world.observe(type, List.of(key)).digest().hashCode();
  }

  private Stream<Reading> code(Input input) {
    CodeUse use = input.code();
    if (use == null) {
      return Stream.of(new Reading(input.type(), "", input.digest().hashCode(), null));
    }
    Optional<CodeSnapshot> code = server.environments().snapshot(input.keys().get(0).get(0));
    return use.dependencies().stream()
        .map(
            file ->
                new Reading(
                    input.type(),
                    file.label(),
                    file.digest().hashCode(),
                    code.flatMap(snapshot -> yamlKeys(use, file, snapshot)).orElse(null)));
  }

  private static Optional<Map<String, Integer>> yamlKeys(
      CodeUse use, Dependency file, CodeSnapshot code) {
    return use.keysFoundIn(file, code)
        .map(
            found -> {
              Map<String, Integer> marks = new HashMap<>();
              found.forEach((key, digest) -> marks.put(key, digest.hashCode()));
              return marks;
            });
  }

  private Stream<Reading> hieraKeys(Input input) {
    return Questions.byKey(input.keys()).entrySet().stream()
        .map(
            key -> {
              // Most keys are a class's parameters that nobody sets.
              List<List<String>> rows =
                  world.hiera().entry(key.getKey()) == null ? List.of() : key.getValue();
              return hiera(key.getKey(), rows, "options");
            });
  }

  private Stream<Reading> hieraOptions(Input input) {
    return Stream.of(hiera("lookup_options or levels", input.keys(), "keys"));
  }

  private Reading hiera(String name, List<List<String>> rows, String leftOut) {
    List<String> answers = new ArrayList<>();
    if (!rows.isEmpty()) {
      List<List<String>> asked = rows.stream().filter(row -> !row.get(0).equals(leftOut)).toList();
      Answers.of(asked, world.hiera(), answers::add);
      answers.removeIf("absent"::equals);
    }
    return new Reading(Input.Type.HIERA.label, name, answers.hashCode(), null);
  }

  /** The kinds are those of {@link TopScope#digest}. */
  static String variable(List<String> key) {
    String path = String.join(".", key.subList(1, key.size()));
    return switch (key.get(0)) {
      case "var" -> "$" + path;
      case "ivar" -> "@" + path;
      case "hidden" -> "facts that a template calls @" + path;
      case "has" -> "the type of $" + path;
      case "keys" -> "the keys of $" + path;
      case "in" -> "whether there is $" + path;
      case "prefix" -> "$" + path + "*";
      case "bound" -> "defined($" + path + ")";
      default -> "every variable";
    };
  }

  private @Nullable Map<String, Integer> parts(List<String> key) {
    JsonNode value = facts;
    for (int at = 1; at < key.size(); at++) {
      value = at == 1 && key.get(1).equals("facts") ? facts : value.path(key.get(at));
    }
    if (!value.isObject() || !key.get(0).matches("var|ivar|all")) {
      return null;
    }
    Map<String, Integer> marks = new HashMap<>();
    value.forEachEntry((name, inner) -> marks.put(name, inner.toString().hashCode()));
    return marks;
  }
}
