package flyloft.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A data type such as {@code Array[String, 1]}. A name other than Puppet's own is an alias that
 * refers to itself, or one that only Ruby defines: take it as {@code Any}.
 */
public record PuppetType(String name, List<Term> arguments) implements Term {
  public static final PuppetType ANY = new PuppetType("Any", List.of());

  /** Reads a type as a manifest writes it. What is not a constant gives {@link #ANY}. */
  public static PuppetType parse(String source) {
    return TermParser.type(Lexer.tokens(source));
  }

  /** False only if Puppet is certain to refuse the value. */
  public boolean mayAccept(JsonNode value) {
    return TypeCheck.mayAccept(this, value);
  }

  /** Whether every value of it but undef is {@code Sensitive}. */
  public boolean isSensitive() {
    List<PuppetType> choices =
        arguments.stream()
            .map(argument -> argument instanceof PuppetType type ? type : ANY)
            .filter(type -> !type.name.equals("Undef"))
            .toList();
    return name.equals("Sensitive")
        || (name.matches("Optional|NotUndef|Variant")
            && !choices.isEmpty()
            && choices.stream().allMatch(PuppetType::isSensitive));
  }

  @Override
  public String toString() {
    return arguments.isEmpty() ? name : name + arguments;
  }
}
