package flyloft.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.code.Stat;
import flyloft.http.Json;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The stock server's answers, one to a line, without what depends on the machine: the fixture's
 * place (~, ~~ for its environments and @ for its main mount), its owner, the times and the order
 * within a directory.
 *
 * @param base where the fixture is
 */
record Recording(Path base) {
  private static final Path DIRECTORY = Sandbox.ROOT.resolve("test/resources/files");
  private static final Pattern TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d [-+]\\d{4}");
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xx");
  private static final int LONGEST_KEPT = 300;

  static String label(Call call) {
    String accept = call.headers().getOrDefault("Accept", "nothing");
    boolean usual =
        accept.equals("application/json, text/pson") || accept.equals(FileRoutes.BINARY);
    return call.target().replace("/puppet/v3/", "").replaceFirst("[?&]environment=files$", "&E")
        + (usual ? "" : " accepting " + accept)
        + (call.headers().containsKey("Range") ? " in part" : "");
  }

  /** Puppet 8's file holds only the answers that differ from Puppet 7's. */
  static Map<String, String> read(int puppet) {
    Map<String, String> answers = puppet == 7 ? new LinkedHashMap<>() : read(7);
    try {
      Files.readAllLines(file(puppet)).stream()
          .map(line -> line.split("\t", 2))
          .forEach(line -> answers.put(line[0], line[1]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return answers;
  }

  static void write(int puppet, Map<String, String> answers) throws IOException {
    Map<String, String> inherited = puppet == 7 ? Map.of() : read(7);
    Files.createDirectories(DIRECTORY);
    Files.write(
        file(puppet),
        answers.entrySet().stream()
            .filter(answer -> !answer.getValue().equals(inherited.get(answer.getKey())))
            .map(answer -> answer.getKey() + "\t" + answer.getValue())
            .toList());
  }

  private static Path file(int puppet) {
    return DIRECTORY.resolve("stock-" + puppet + ".tsv");
  }

  /** A long answer is kept as its beginning and a hash. */
  String normalise(Reply reply) {
    String type = reply.header("Content-Type");
    String body =
        reply.status() == 200 && type.matches(".*/[jp]son.*")
            ? metadata(reply.json())
            : reply.text();
    body = TIME.matcher(body).replaceAll(time -> isOld(time.group()) ? "OLD" : "NOW");
    body = body.replace(base.toString(), "~").replace("~/code/environments/", "~~");
    body =
        body.replace("~~files/site/app/files", "@")
            .replace("{\"message\":", "")
            .replace(",\"issue_kind\":", " ");
    body = body.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t").replace("\0", "\\0");
    if (body.length() > LONGEST_KEPT) {
      body =
          body.substring(0, body.offsetByCodePoints(0, 40))
              + "... "
              + UUID.nameUUIDFromBytes(body.getBytes(UTF_8));
    }
    return reply.status()
        + "\t"
        + type.replace(Json.CONTENT_TYPE, "json").replace(FileRoutes.BINARY, "bytes")
        + "\t"
        + body;
  }

  private static boolean isOld(String time) {
    return OffsetDateTime.parse(time, TIME_FORMAT).toInstant().equals(FileFixture.OLD);
  }

  private String metadata(JsonNode json) {
    if (!json.isArray()) {
      return entry(json);
    }
    List<String> entries = new ArrayList<>();
    json.forEach(entry -> entries.add(entry(entry)));
    entries.sort(null);
    return entries.size() + ": " + String.join(" | ", entries);
  }

  private String entry(JsonNode entry) {
    Stat own = Stat.of(base).orElseThrow();
    List<String> fields = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : entry.properties()) {
      JsonNode value = field.getValue();
      fields.add(
          switch (field.getKey()) {
            case "owner" -> value.asInt(-1) == own.owner() ? "u" : value.toString();
            case "group" -> value.asInt(-1) == own.group() ? "g" : value.toString();
            case "checksum" ->
                value.required("type").asText() + "=" + value.required("value").asText();
            case "path", "relative_path", "links", "mode", "type", "destination" -> value.asText();
            default -> field.toString();
          });
    }
    return String.join(" ", fields);
  }
}
