package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.code.CodeSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the modules' files that a catalog has its agent fetch, and that two environments differ in.
 */
record SourcedFiles(CodeSnapshot from, CodeSnapshot to) {
  private static final Pattern SOURCE =
      Pattern.compile("puppet://[^/]*/modules/(\\w+)(/[^\\x00]*)?");

  List<String> changedIn(Resources catalog) {
    return catalog.byKey().entrySet().stream()
        .filter(entry -> !entry.getKey().exported())
        .flatMap(entry -> changedFor(entry.getValue()).stream())
        .distinct()
        .toList();
  }

  // Of several sources an agent takes the first that exists.
  private List<String> changedFor(Resources.Resource resource) {
    JsonNode given = resource.parameters().get("source");
    if (given == null) {
      return List.of();
    }
    boolean all = String.valueOf(resource.parameters().get("sourceselect")).equals("\"all\"");
    List<String> changed = new ArrayList<>();
    for (JsonNode source : (given.isArray() ? given.valueStream() : Stream.of(given)).toList()) {
      Matcher parts = SOURCE.matcher(source.asText());
      if (parts.matches()) {
        String path = "files" + Optional.ofNullable(parts.group(2)).orElse("");
        Optional<String> before = from.contentOf(parts.group(1), path);
        Optional<String> after = to.contentOf(parts.group(1), path);
        if (!before.equals(after)) {
          String name =
              resource.sensitive().contains("source") ? "a Sensitive source" : parts.group();
          changed.add(name + (before.isEmpty() ? " (new)" : after.isEmpty() ? " (removed)" : ""));
        }
        if (!all && (before.isPresent() || after.isPresent())) {
          break;
        }
      }
    }
    return changed;
  }
}
