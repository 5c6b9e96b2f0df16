package flyloft.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import flyloft.code.Surveyor.Found;
import flyloft.http.Json;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists the modules that Puppet would load. One with faulty metadata still hides its namesakes. */
record ModuleFinder(PuppetSettings puppet, Surveyor disk) {
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]*");
  private static final List<String> REQUIRED = List.of("source", "author", "version", "license");

  /** Accepts what some of the JSON libraries that Puppet may be using accept. */
  private static final ObjectReader LENIENT =
      Json.MAPPER
          .reader()
          .withFeatures(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS);

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  Map<String, Path> find(List<Path> modulepath) throws IOException, NotUnderstood {
    Map<String, Path> modules = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (Path parent : modulepath) {
      Optional<Found> directory = disk.directory(parent);
      for (Found entry : directory.isPresent() ? disk.list(directory.get()) : List.<Found>of()) {
        String name = entry.path().getFileName().toString();
        if (isName(name)
            && disk.directory(entry.path()).isPresent()
            && seen.add(name)
            && isLoadable(parent.resolve(name).resolve("metadata.json"))) {
          modules.put(name, parent.resolve(name));
        }
      }
    }
    return Collections.unmodifiableMap(modules);
  }

  private boolean isLoadable(Path file) throws IOException, NotUnderstood {
    String text = disk.read(file).map(content -> new String(content, UTF_8)).orElse("{}");
    if (text.isEmpty() && !puppet.runtime().startsWith("Puppet 7.")) {
      return true;
    }
    Optional<JsonNode> parsed = parse(Json.MAPPER.reader(), text);
    if (parsed.isEmpty() && parse(LENIENT, text).isEmpty()) {
      return !puppet.get("strict").equals("error");
    }
    JsonNode metadata =
        parsed
            .filter(json -> json.isObject() && hasUsableName(json))
            .orElseThrow(() -> new NotUnderstood(file + " is not a plain JSON object"));
    if (metadata.isEmpty()) {
      return true;
    }
    if (!REQUIRED.stream().allMatch(metadata::hasNonNull)
        || !metadata.path("dependencies").isArray()) {
      return false;
    }
    for (JsonNode dependency : metadata.path("dependencies")) {
      if (!dependency.isObject() || !hasUsableName(dependency)) {
        throw new NotUnderstood(file + " has a dependency that is not an object with a name");
      }
    }
    return true;
  }

  private static boolean hasUsableName(JsonNode object) {
    return !object.hasNonNull("name") || object.path("name").isTextual();
  }

  private static Optional<JsonNode> parse(ObjectReader reader, String text) {
    try {
      return Optional.of(reader.readTree(text)).filter(json -> !json.isMissingNode());
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }
}
