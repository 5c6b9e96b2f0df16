package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A node's facts as PuppetDB holds them.
 *
 * @param values with {@code trusted} among them
 * @param packages a list of [name, version, provider]
 */
public record Factset(
    String certname,
    Instant producedAt,
    String environment,
    @Nullable String producer,
    ObjectNode values,
    ArrayNode packages)
    implements Command {

  private static final int MAX_FACT_NAME = 800;

  public Factset {
    for (var fact : values.properties()) {
      if (fact.getKey().length() > MAX_FACT_NAME) {
        throw Problem.invalid(
            "The name of the fact '%.60s...' is longer than %d characters"
                .formatted(fact.getKey(), MAX_FACT_NAME));
      }
    }
  }

  static Factset from(Wire sent) {
    return new Factset(
        sent.certname(),
        sent.time("producer_timestamp"),
        sent.name("environment"),
        sent.optionalName("producer"),
        sent.object("values").json(),
        sent.has("package_inventory")
            ? sent.tuples("package_inventory", 3)
            : Json.MAPPER.createArrayNode());
  }

  Factset without(Predicate<String> blocked) {
    ObjectNode kept = values.objectNode();
    values.forEachEntry(
        (name, value) -> {
          if (!blocked.test(name)) {
            kept.set(name, value);
          }
        });
    return new Factset(certname, producedAt, environment, producer, kept, packages);
  }

  @Override
  public CommandType type() {
    return CommandType.REPLACE_FACTS;
  }

  @Override
  public ObjectNode payload() {
    ObjectNode payload = Wire.payloadOf(this).put("environment", environment);
    payload.put("producer", producer).set("values", values);
    return packages.isEmpty() ? payload : payload.set("package_inventory", packages);
  }
}
