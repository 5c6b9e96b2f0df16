package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.catalog.Scratch;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;

/** Groups on a running server, which are removed again, and code that shows what they give. */
final class Site implements AutoCloseable {
  private static final String CLASSES =
      """
      class app($word = 'default', $list = [], Optional[Sensitive[String]] $password = undef) {
        $secret = if $password { $password.unwrap.length } else { 0 }
        notify { 'shown': message => "${word} ${list} ${getvar('tier')} ${trusted['external']} ${secret}" }
      }
      class first { notify { 'the first class': } }
      class second { notify { 'the second class': } }
      """;

  private final Sandbox sandbox;
  private final List<String> groups = new ArrayList<>();

  Site(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /** A node in a new environment that declares no class by itself. */
  Scratch node(String certname) {
    Scratch scratch = new Scratch(sandbox, certname, CLASSES);
    scratch.write("environment.conf", "modulepath = modules\n");
    return scratch;
  }

  /** In {@code body}, an apostrophe stands for a double quote. */
  JsonNode api(String line, String body) {
    String[] parts = line.split(" ");
    Call call = Call.of(parts[0], "/flyloft/api/v1" + parts[1]).withHeader("If-Match", "*");
    byte[] json = body.replace('\'', '"').getBytes(UTF_8);
    return sandbox
        .admin()
        .send(body.isEmpty() ? call : call.withBody("application/json", json))
        .orThrow()
        .json();
  }

  void group(String name, String fields) {
    api("POST /groups", "{'name': '" + name + "', " + fields + "}");
    groups.add(0, name);
  }

  /** A group that holds this node, in its environment. */
  void group(String name, Scratch node, String fields) {
    group(
        name,
        "'pins': ['%s'], 'environment': '%s', %s".formatted(node.node, node.environment, fields));
  }

  Reply askForNode(Scratch node) {
    return sandbox.node(node.node).get("/puppet/v3/node/" + node.node + "?environment=production");
  }

  /** What {@code app} shows in a catalog from /puppet/v4, with the stored facts. */
  String shownByV4(Scratch node) {
    JsonNode answer = sandbox.admin().send(node.v4("", false)).orThrow().json();
    return answer.at("/catalog/resources").findValuesAsText("message").get(0);
  }

  @Override
  public void close() {
    groups.forEach(name -> api("DELETE /groups/" + name, ""));
  }
}
