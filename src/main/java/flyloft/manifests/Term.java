package flyloft.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A type, or what stands in a type's brackets. Each prints as Puppet code. */
public sealed interface Term
    permits PuppetType, Term.Literal, Term.Regex, Term.Default, Term.Items, Term.Entries {
  /** A string, a bare word, a number, a boolean, or undef as JSON's null. */
  record Literal(JsonNode value) implements Term {
    @Override
    public String toString() {
      return value.isTextual()
          ? "'" + value.textValue().replace("\\", "\\\\").replace("'", "\\'") + "'"
          : value.isNull() ? "undef" : value.asText();
    }
  }

  /** In Ruby's flavour, without its slashes. */
  record Regex(String source) implements Term {
    @Override
    public String toString() {
      return "/" + source.replace("/", "\\/") + "/";
    }
  }

  /** The word {@code default}: no bound. */
  record Default() implements Term {
    @Override
    public String toString() {
      return "default";
    }
  }

  /** An array. */
  record Items(List<Term> items) implements Term {
    @Override
    public String toString() {
      return items.toString();
    }
  }

  /** A hash, such as a Struct's members, in its order. */
  record Entries(List<Map.Entry<Term, Term>> entries) implements Term {
    @Override
    public String toString() {
      return entries.stream()
          .map(entry -> entry.getKey() + " => " + entry.getValue())
          .collect(Collectors.joining(", ", "{", "}"));
    }
  }
}
