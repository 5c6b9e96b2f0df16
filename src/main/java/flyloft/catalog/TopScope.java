package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a request puts in the top scope, and its digest over the keys that the tracer recorded.
 *
 * <p>An ENC's parameters win over facts, but the ENC's whole answer is an input, as is all of
 * {@code $trusted}. Counting a hidden fact too can only cost a hit.
 */
final class TopScope {
  private final ObjectNode facts;
  private final ObjectNode serverFacts;
  // ERB turns the variable `a-b` into @a_b.
  private final Map<String, String> renamedInTemplates = new TreeMap<>();
  private final Map<String, JsonNode> disruptive = new TreeMap<>();

  TopScope(ObjectNode facts, ObjectNode serverFacts) {
    this.facts = facts;
    this.serverFacts = serverFacts;
    for (Map.Entry<String, JsonNode> fact : facts.properties()) {
      String name = fact.getKey();
      if (!isWord(name)) {
        renamedInTemplates.put(name, name.replaceAll("\\W", "_"));
      }
      if (isDisruptive(name)) {
        disruptive.put(name, fact.getValue());
      }
    }
  }

  private static boolean isWord(String name) {
    for (int at = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c >= 128 || !(Character.isLetterOrDigit(c) || c == '_')) {
        return false;
      }
    }
    return true;
  }

  // Such a fact poses as a class's variable or a template's own, or fails the compile unread.
  private static boolean isDisruptive(String name) {
    return switch (name) {
      case "", "facts", "trusted", "server_facts" -> true;
      default ->
          name.contains("::")
              || name.contains("\n")
              || name.endsWith("__")
              || Character.isDigit(name.charAt(0))
              || (!isWord(name) && name.replaceAll("\\W", "_").endsWith("__"));
    };
  }

  /** Each key is a kind of read and a path: var, ivar (in ERB), bound, or all. */
  String digest(List<List<String>> keys) {
    Fingerprint digest = new Fingerprint().add(disruptive.size());
    disruptive.forEach((name, value) -> digest.add(name).add(value));
    for (List<String> key : keys) {
      switch (key.get(0)) {
        case "var" -> addVariable(digest, key.get(1), key);
        case "bound" -> digest.add(facts.has(key.get(1)) || serverFacts.has(key.get(1)) ? 1 : 0);
        case "ivar" -> addTemplateVariable(digest, key);
        default -> digest.add(facts).add(serverFacts);
      }
    }
    return digest.finish();
  }

  private void addTemplateVariable(Fingerprint digest, List<String> key) {
    addVariable(digest, key.get(1), key);
    // Of several variables with one name the last wins, so then their order counts too.
    if (renamedInTemplates.containsValue(key.get(1))) {
      for (Map.Entry<String, JsonNode> fact : facts.properties()) {
        String name = fact.getKey();
        if (renamedInTemplates.getOrDefault(name, name).equals(key.get(1))) {
          addVariable(digest.add(name), name, key);
        }
      }
    }
  }

  // Descends through hashes only. Where the descent stops is part of the answer.
  private void addVariable(Fingerprint digest, String name, List<String> key) {
    JsonNode value =
        switch (name) {
          case "facts" -> facts;
          case "server_facts" -> serverFacts;
          default -> facts.has(name) ? facts.path(name) : serverFacts.path(name);
        };
    int next = 2;
    while (next < key.size() && value.isObject()) {
      value = value.path(key.get(next++));
    }
    digest.add(next).add(value);
  }
}
