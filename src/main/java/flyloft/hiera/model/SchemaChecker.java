package flyloft.hiera.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.re2j.Pattern;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A JSON Schema. It loads nothing, and no check takes more than a fixed number of steps. */
final class SchemaChecker implements Checker {
  private static final int MAX_STEPS = 500_000;
  private static final int MAX_NESTING = 400;
  private static final SpecificationVersion USUAL = SpecificationVersion.DRAFT_2020_12;

  /** Only ever asked for the standard's own schemas, which are in the jar. */
  private static final SchemaRegistry STANDARD = SchemaRegistry.withDefaultDialect(USUAL);

  private final Schema schema;

  SchemaChecker(String definition) {
    JsonNode json = Json.readSent(definition.getBytes(UTF_8), "The schema");
    String dialect = dialect(json);
    Map<String, Pattern> patterns =
        SchemaScreen.screen(json, STANDARD.getDialect(dialect).getKeywords().keySet());
    STANDARD.getSchema(SchemaLocation.of(dialect)).validate(json).stream()
        .findFirst()
        .ifPresent(
            error -> {
              throw Problem.invalid("The schema is not valid: %.300s".formatted(error));
            });
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ENGLISH)
            .formatAssertionsEnabled(true)
            .preloadSchema(false)
            .regularExpressionFactory(
                source -> text -> Objects.requireNonNull(patterns.get(source)).matcher(text).find())
            .build();
    try {
      schema =
          SchemaRegistry.withDefaultDialect(
                  USUAL,
                  builder ->
                      builder
                          .schemaRegistryConfig(config)
                          .schemaLoader(loader -> loader.allow(address -> false)))
              .getSchema(json);
      Object unused = run(null);
    } catch (SchemaException e) {
      throw Problem.invalid("The schema cannot be used: %.300s".formatted(e.getMessage()));
    }
  }

  private static String dialect(JsonNode schema) {
    String named = schema.path("$schema").asText(USUAL.getDialectId());
    List<String> known =
        Arrays.stream(SpecificationVersion.values()).map(it -> it.getDialectId()).toList();
    return known.stream()
        .filter(id -> id.replace("#", "").equals(named.replace("#", "")))
        .findAny()
        .orElseThrow(() -> Problem.invalid("The schema's $schema must be one of " + known));
  }

  @Override
  public List<Violation> check(@Nullable Object value, Leeway leeway) {
    try {
      return run(value).beyond(leeway);
    } catch (SchemaException e) {
      return List.of(new Violation(List.of(), "the schema cannot be applied: " + e.getMessage()));
    } catch (StackOverflowError e) {
      // The library checks some formats with the JDK's regexes, which recurse.
      return List.of(new Violation(List.of(), "it is too long for the schema's format"));
    }
  }

  private SchemaErrors run(@Nullable Object value) {
    // References can make a short schema loop, or branch without end.
    ExecutionContext context =
        new ExecutionContext(schema.createExecutionContext().getExecutionConfig()) {
          private int steps;

          @Override
          public void evaluationPathAddLast(String keyword) {
            if (++steps > MAX_STEPS || getEvaluationSchema().size() > MAX_NESTING) {
              throw new SchemaException("it loops, or takes more than " + MAX_STEPS + " steps");
            }
            super.evaluationPathAddLast(keyword);
          }
        };
    schema.validate(context, value == null ? NullNode.instance : Json.MAPPER.valueToTree(value));
    return new SchemaErrors(value, context.getErrors());
  }
}
