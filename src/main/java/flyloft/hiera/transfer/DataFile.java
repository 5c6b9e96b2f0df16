package flyloft.hiera.transfer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.yaml.PlainData;
import flyloft.yaml.RubyYaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One file's keys, as Puppet's backend reads them.
 *
 * @param refused why each of the others cannot be kept
 */
record DataFile(Map<String, @Nullable Object> values, Map<String, String> refused) {
  private static final Pattern ENCRYPTED = Pattern.compile("ENC\\[(\\w++,)?[\\w+/=\\s]++]");

  // Ruby's parser takes comments and any escape, and lets the later of two equal keys count.
  private static final ObjectReader JSON =
      Json.MAPPER
          .readerFor(Object.class)
          .with(DeserializationFeature.USE_BIG_INTEGER_FOR_INTS)
          .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .with(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER);

  static DataFile read(Path file, Location.Backend backend) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return of(in.readNBytes(RubyYaml.MAX_BYTES + 1), file.toString(), backend);
    }
  }

  static DataFile of(byte[] bytes, String name, Location.Backend backend) {
    Object read = backend == Location.Backend.JSON ? json(bytes, name) : RubyYaml.read(bytes, name);
    DataFile file = new DataFile(new LinkedHashMap<>(), new LinkedHashMap<>());
    if (read instanceof Map<?, ?> hash) {
      PlainData plain = new PlainData();
      PlainData.withTextKeys(hash).forEach((key, value) -> file.add(key, value, plain, backend));
    } else if (read != null && !read.equals(false)) {
      throw Problem.invalid(name + " does not hold a hash");
    }
    return file;
  }

  private static @Nullable Object json(byte[] bytes, String name) {
    String text = RubyYaml.decode(bytes, name);
    try {
      return text.isBlank() ? null : JSON.readValue(text);
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
      throw Problem.invalid(name + line + ": it is not valid JSON");
    }
  }

  private void add(
      @Nullable Object key, @Nullable Object read, PlainData plain, Location.Backend backend) {
    if (!(key instanceof String name)) {
      refused.put(String.valueOf(key), "it does not read as text, so no lookup finds it");
      return;
    }
    try {
      Object value = plain.of(read);
      if (backend == Location.Backend.EYAML && ENCRYPTED.matcher(String.valueOf(value)).find()) {
        refused.put(name, "it holds a value that eyaml encrypted");
      } else {
        values.put(name, value);
      }
    } catch (Problem unfit) {
      refused.put(name, unfit.getMessage());
    }
  }
}
