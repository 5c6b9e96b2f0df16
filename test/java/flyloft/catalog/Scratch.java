package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A new environment on a running server, and a node that asks for its catalogs. */
public final class Scratch {
  public static final String NODE = "scratch.example.test";

  public final String environment;
  public final String node;
  public final ObjectNode facts;
  private final Sandbox sandbox;
  private final Caller caller;

  public Scratch(Sandbox sandbox, String siteManifest) {
    this(sandbox, NODE, siteManifest);
  }

  public Scratch(Sandbox sandbox, String node, String siteManifest) {
    this(sandbox, node, "scratch", siteManifest);
  }

  /** The environment's name begins with {@code kind}, such as shadow or prewarm. */
  public Scratch(Sandbox sandbox, String node, String kind, String siteManifest) {
    environment = kind + "_" + UUID.randomUUID().toString().substring(0, 8);
    this.sandbox = sandbox;
    this.node = node;
    facts = AgentCalls.facts(node);
    caller = sandbox.node(node);
    write("manifests/site.pp", siteManifest);
  }

  /** Puppet code that puts the value of an expression where {@link #shown} finds it. */
  public static String show(String expression) {
    return "notify { 'shown': message => String(" + expression + ") }";
  }

  public static String shown(Reply catalog) {
    for (JsonNode resource : catalog.orThrow().json().path("resources")) {
      if (resource.path("title").asText().equals("shown")) {
        return resource.at("/parameters/message").asText();
      }
    }
    throw new AssertionError("Nothing is shown in " + catalog);
  }

  public static JsonNode withoutPerRequestFields(Reply catalog) {
    return ((ObjectNode) catalog.orThrow().json()).remove(List.of("catalog_uuid", "version"));
  }

  public Path write(String path, String content) {
    return sandbox.writeCode(environment, path, content);
  }

  public Call call() {
    return AgentCalls.catalog(node, facts, environment, UUID.randomUUID());
  }

  /** A request to /puppet/v4/catalog. {@code more} is further fields, each with its comma. */
  public Call v4(String more, boolean persist) {
    String body =
        """
        {%s "certname": "%s", "environment": "%s", "persistence": {"facts": %b, "catalog": %b}}
        """;
    return Call.post(
        "/puppet/v4/catalog",
        "application/json",
        body.formatted(more, node, environment, persist, persist));
  }

  public Reply ask() {
    return caller.send(call());
  }

  /** Compiled by Puppet, untraced, as Flyloft passes on what it does not understand. */
  public Reply askPuppet() {
    Call call = call();
    return caller.send(new Call("POST", call.target() + "&fresh=1", call.headers(), call.body()));
  }

  /** The catalog is compiled for this reason, and then comes from the cache. */
  public void assertMissThenHit(String reason, String value) {
    Reply miss = ask();
    assertThat(shown(miss)).isEqualTo(value);
    assertThat(miss.cacheVerdict()).isEqualTo("miss; reason=" + reason);
    assertHit(value);
  }

  public void assertHit(String value) {
    Reply hit = ask();
    assertThat(hit.cacheVerdict()).isEqualTo("hit");
    assertThat(shown(hit)).isEqualTo(value);
  }
}
