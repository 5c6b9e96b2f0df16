package flyloft.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A directory that stands for a node. A task gets only the files that its metadata lists, with
 * their absolute paths moved into the directory, and only stand-in programs.
 */
final class ScratchNode {
  static final Path MODULE = Sandbox.ROOT.resolve("module");
  static final Path RESOURCES = Sandbox.ROOT.resolve("test/resources/flyloft/tasks");
  static final String CERTNAME = "scratch.example.test";

  final Path root;
  UnaryOperator<String> edit = UnaryOperator.identity();

  ScratchNode(Path root) throws IOException {
    this.root = root;
    Files.createDirectories(root.resolve("tmp"));
    write("etc/os-release", "ID=ubuntu\nID_LIKE=debian\nVERSION_ID=\"22.04\"\n");
    settings(Map.of("certname", CERTNAME, "localcacert", path("none")), "");
  }

  String path(String name) {
    return root.resolve(name).toString();
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  String read(String name) throws IOException {
    return Files.exists(root.resolve(name)) ? Files.readString(root.resolve(name)) : "";
  }

  /** A stand-in, as a shell script with $HOME for the directory and $SAMPLES for the resources. */
  void program(String name, String script) throws IOException {
    String prelude =
        "#!/bin/sh\nPATH=/usr/bin:/bin SAMPLES='%s'\necho \"%s $*\" >>\"$HOME/calls\"\n";
    Files.setPosixFilePermissions(
        write("bin/" + name, prelude.formatted(RESOURCES, name) + script + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  /** A puppet that prints these settings, and otherwise runs the script. */
  void settings(Map<String, String> settings, String script) throws IOException {
    write("settings", json(settings));
    program("puppet", "[ $1 != config ] || exec cat \"$HOME/settings\"\n" + script);
  }

  /** The stand-ins' command lines since this was last asked. */
  List<String> calls() throws IOException {
    List<String> calls = read("calls").lines().toList();
    write("calls", "");
    return calls;
  }

  List<Path> temporaryFiles() throws IOException {
    try (Stream<Path> files = Files.list(root.resolve("tmp"))) {
      return files.toList();
    }
  }

  TaskResult run(String task, Map<String, ?> parameters) throws IOException {
    return run(task, json(parameters));
  }

  TaskResult run(String task, String input) throws IOException {
    return TaskResult.of(ruby(install(task), input), read("stderr"));
  }

  /** Lays the task out as Bolt does, and gives its program. */
  Path install(String task) throws IOException {
    for (JsonNode file :
        Json.read(Files.readAllBytes(MODULE.resolve("tasks/" + task + ".json"))).get("files")) {
      copy(file.asText().substring("flyloft/".length()));
    }
    return copy("tasks/" + task + ".rb");
  }

  Path copy(String file) throws IOException {
    String moved =
        Files.readString(MODULE.resolve(file))
            .replaceAll("(?<=['\"])/(?=(boot|etc|run|usr|var)/)", root + "/");
    return write("flyloft/" + file, edit.apply(moved));
  }

  Outcome ruby(Path script, String input, String... arguments) throws IOException {
    write("stdin", input);
    List<String> command = new ArrayList<>();
    command.addAll(
        List.of(RESOURCES.resolve("ruby.sh").toString(), root.toString(), script.toString()));
    command.addAll(List.of(arguments));
    return Outcome.run(command, Map.of());
  }

  /** Runs Ruby that prints JSON. */
  JsonNode evaluate(Path script, String input, String... arguments) throws IOException {
    return TaskResult.of(ruby(script, input, arguments), read("stderr")).ok();
  }

  static String json(Object value) {
    return new String(Json.write(value), UTF_8);
  }
}
