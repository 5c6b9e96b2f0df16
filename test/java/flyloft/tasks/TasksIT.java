package flyloft.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The module's tasks and lock against a real server. */
@Tag("full")
class TasksIT extends OnScratchNode {
  private Sandbox sandbox;

  @BeforeEach
  void findSandbox() {
    sandbox = Sandboxes.flyloft();
  }

  @Test
  void aCatalogWithTheLockAndTheFactIsCacheable() {
    String manifest = "include flyloft::patching\n" + RootNode.agentLock("1", true);
    sandbox.writeCode("locked", "manifests/site.pp", manifest);
    Path modules = sandbox.writeCode("locked", "modules/.keep", "").getParent();
    Outcome.run("cp", "-RL", "module", modules.resolve("flyloft").toString()).orThrow();
    String name = "locked.example.test";
    Reply reply =
        sandbox
            .node(name)
            .send(AgentCalls.catalog(name, AgentCalls.facts(name), "locked", UUID.randomUUID()))
            .orThrow();
    assertThat(reply.cacheVerdict()).isEqualTo("miss; reason=new");
    assertThat(reply.text()).contains("Flyloft_platform_lock", "openvox-agent");
  }

  @Test
  void aRealAgentGetsANewCertificateWithItsExtensions() throws Exception {
    String name = "recert.example.test";
    sandbox.agent(name);
    Path certificate = sandbox.agentDirectory(name).resolve("ssl/certs/" + name + ".pem");
    String old = Files.readString(certificate);
    String status = "/puppet-ca/v1/certificate_status/" + name;
    sandbox
        .admin()
        .send(Call.put(status, "application/json", "{\"desired_state\": \"revoked\"}"))
        .orThrow();
    sandbox.admin().send(Call.of("DELETE", status)).orThrow();
    Matcher token =
        Pattern.compile("flyloft-[\\w-]{20,}")
            .matcher(
                sandbox
                    .cli(
                        "flyloft",
                        "ca",
                        "token",
                        "create",
                        "--certname",
                        name,
                        "--extension",
                        "pp_role=by-token")
                    .orThrow()
                    .output());
    assertThat(token.find()).isTrue();

    node.program(
        "puppet",
        "HOME='%s' exec bash -c '. \"$0\"; use_host 7; DIR=$1; shift; puppet_as \"$@\"' '%s' '%s' %s \"$@\""
            .formatted(
                System.getProperty("user.home"),
                Sandbox.ROOT.resolve("bin/lib/sandbox.sh"),
                sandbox.directory(),
                name));
    JsonNode result =
        node.run("recert", Map.of("challenge", token.group(), "ext_zone", "by: task")).ok();
    assertThat(Path.of(result.get("ssl_backup").asText(), "certs", name + ".pem")).hasContent(old);
    assertThat(Outcome.run("openssl", "x509", "-text", "-in", certificate.toString()).output())
        .contains("by-token", "by: task");
  }
}
