package flyloft.inventory;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Set;

/**
 * A catalog as Puppet rendered it, apart from the fields that differ between two equal compiles.
 *
 * @param content a JSON object of all other fields, each byte for byte
 * @param summary the per-request fields, and the environment and code id
 */
public record CatalogDocument(byte[] content, ObjectNode summary) {
  private static final Set<String> PER_REQUEST = Set.of("catalog_uuid", "version");
  private static final Set<String> SUMMARY =
      Set.of("catalog_uuid", "version", "environment", "code_id");

  public static CatalogDocument parse(byte[] json) {
    ByteArrayOutputStream content = new ByteArrayOutputStream(json.length);
    ObjectNode summary = Json.MAPPER.createObjectNode();
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        int start = (int) parser.currentTokenLocation().getByteOffset();
        Span value = Span.ofNextValue(parser);
        if (SUMMARY.contains(name)) {
          summary.set(name, Json.read(Arrays.copyOfRange(json, value.start(), value.end())));
        }
        // A code id changes with every deploy, also for the catalogs that stay.
        boolean codeId = name.equals("code_id") && summary.path(name).isTextual();
        if (!PER_REQUEST.contains(name) && !codeId) {
          content.write(content.size() == 0 ? '{' : ',');
          content.write(json, start, value.end() - start);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    content.write('}');
    return new CatalogDocument(content.toByteArray(), summary);
  }
}
