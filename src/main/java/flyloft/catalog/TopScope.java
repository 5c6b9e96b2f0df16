package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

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

  /**
   * Each key is a kind of read and a path. The value counts for var and ivar (in ERB), its type for
   * has, and its keys for keys. For in and prefix, the path's last part picks some of the keys. A
   * hidden ivar is one that a local variable hides. Bound is for a name alone, and all for none.
   */
  String digest(List<List<String>> keys) {
    Fingerprint digest = new Fingerprint().add(disruptive.size());
    disruptive.forEach((name, value) -> digest.add(name).add(value));
    for (List<String> key : keys) {
      switch (key.get(0)) {
        case "var" -> addVariable(digest, key.get(1), key);
        case "bound" -> digest.add(facts.has(key.get(1)) || serverFacts.has(key.get(1)) ? 1 : 0);
        case "ivar" -> addTemplateVariable(digest, key);
        case "hidden" -> addRenamed(digest, key);
        case "has" -> digest.add(descend(digest, key.get(1), key).getNodeType().name());
        case "keys" -> addFields(digest, key, name -> true, false);
        case "in" -> addFields(digest, allButLast(key), last(key)::equalsIgnoreCase, false);
        case "prefix" -> addFields(digest, allButLast(key), n -> n.startsWith(last(key)), true);
        default -> digest.add(facts).add(serverFacts);
      }
    }
    return digest.finish();
  }

  private void addTemplateVariable(Fingerprint digest, List<String> key) {
    addVariable(digest, key.get(1), key);
    addRenamed(digest, key);
  }

  // Of several variables with one name the last wins, so then their order counts too.
  private void addRenamed(Fingerprint digest, List<String> key) {
    if (renamedInTemplates.containsValue(key.get(1))) {
      for (Map.Entry<String, JsonNode> fact : facts.properties()) {
        String name = fact.getKey();
        if (renamedInTemplates.getOrDefault(name, name).equals(key.get(1))) {
          addVariable(digest.add(name), name, key);
        }
      }
    }
  }

  private void addFields(
      Fingerprint digest, List<String> key, Predicate<String> counts, boolean withValues) {
    JsonNode value = descend(digest, key.get(1), key);
    digest.add(value.isObject() ? NullNode.instance : value).add(value.isObject() ? 1 : 0);
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      if (counts.test(field.getKey())) {
        digest.add(field.getKey()).add(withValues ? field.getValue() : NullNode.instance);
      }
    }
    digest.add(-1);
  }

  private static List<String> allButLast(List<String> key) {
    return key.subList(0, key.size() - 1);
  }

  private static String last(List<String> key) {
    return key.get(key.size() - 1);
  }

  private void addVariable(Fingerprint digest, String name, List<String> key) {
    digest.add(descend(digest, name, key));
  }

  // Descends through hashes only. Where the descent stops is part of the answer.
  private JsonNode descend(Fingerprint digest, String name, List<String> key) {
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
    digest.add(next);
    return value;
  }
}
