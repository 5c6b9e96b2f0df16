package flyloft.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** Facts and catalog requests as a Puppet agent sends them, without the cost of running one. */
public final class AgentCalls {
  private AgentCalls() {}

  /** A fresh copy of a Debian 12 machine's full facts, renamed to {@code certname}. */
  public static ObjectNode facts(String certname) {
    String[] name = certname.split("\\.", 2);
    try (InputStream in = AgentCalls.class.getResourceAsStream("debian12-facts.json")) {
      String json =
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .replace("base01.example.com", certname)
              .replace("\"base01\"", '"' + name[0] + '"')
              .replace("\"example.com\"", '"' + name[name.length - 1] + '"');
      return (ObjectNode) Reply.JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Call catalog(String certname, JsonNode facts) {
    return catalog(certname, facts, "production", UUID.randomUUID());
  }

  public static Call catalog(
      String certname, JsonNode facts, String environment, UUID transaction) {
    Instant now = Instant.now();
    ObjectNode document = Reply.JSON.createObjectNode().put("name", certname);
    document.set("values", facts);
    document.put("timestamp", now.toString());
    document.put("expiration", now.plus(Duration.ofMinutes(30)).toString());
    // The agent escapes its facts twice.
    String form =
        "facts_format=application%2Fjson"
            + ("&facts=" + escape(escape(document.toString())))
            + ("&environment=" + environment + "&configured_environment=" + environment)
            + ("&check_environment=true&transaction_uuid=" + transaction + "&job_uuid=")
            + "&static_catalog=true&checksum_type=sha256.sha384.sha512.sha224.md5";
    return Call.post(
            "/puppet/v3/catalog/" + certname + "?environment=" + environment,
            "application/x-www-form-urlencoded",
            form)
        .accepting("application/vnd.puppet.rich+json, application/json, text/pson");
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
