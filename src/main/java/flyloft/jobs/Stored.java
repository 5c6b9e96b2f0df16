package flyloft.jobs;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import flyloft.api.Binder;
import flyloft.http.Json;
import flyloft.secrets.Keyring;

/** The JSON in which jobs are stored, and in which agents get them. */
final class Stored {
  private static final ObjectMapper MAPPER =
      Json.MAPPER
          .copy()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
          .configure(EnumFeature.WRITE_ENUMS_TO_LOWERCASE, true);

  private Stored() {}

  static JsonNode tree(Object record) {
    return MAPPER.valueToTree(record);
  }

  static byte[] seal(Keyring keyring, Object record, String context) {
    return keyring.seal(Json.write(tree(record)), context);
  }

  static <T> T unseal(Keyring keyring, byte[] sealed, String context, Class<T> type) {
    return Binder.bind(type, Json.read(keyring.unseal(sealed, context)));
  }
}
