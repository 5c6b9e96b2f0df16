package flyloft.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.endpoints.TestApi.Answer;
import flyloft.jobs.TestJobs.Agent;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PatchJobTest {
  private static final String START = "{\"status\": \"patched\", ";
  private static final String REST = "\"applied\": \"security\"}\n";

  @AutoClose private final TestJobs site = new TestJobs("");

  @Test
  void eachRunOfThePatchTaskLeavesOneResult() {
    long job = start("flyloft::patch");
    Agent patched = claim("web1");
    patched.print(0, START);
    Agent slow = claim("web2");
    slow.print(0, START);
    patched.print(START.length(), REST);
    patched.end(START.length() + REST.length(), "succeeded", false);
    patched.end(START.length() + REST.length(), "succeeded", false);
    slow.end(START.length(), "timeout", false);
    claim("web3").end("refused");
    start("flyloft::recert");
    claim("web1").end("succeeded");

    Answer results = site.admin.send("GET /patching/results");

    assertThat(results.items("node")).containsExactly("web2", "web1");
    assertThat(results.items("job")).containsOnly(Long.toString(job));
    assertThat(results.items("failed")).containsExactly("true", "false");
    assertThat(results.items("applied")).containsExactly("", "security");
    assertThat(results.items("message").get(0)).startsWith("The run ended as timeout");
  }

  private long start(String task) {
    String name = task.replace("flyloft::", "");
    site.admin
        .send(
            "PUT /job-definitions/" + name,
            "{'kind': 'task', 'user': 'root', 'task': '%s'}".formatted(task))
        .ok();
    return site.admin
        .send("POST /jobs", "{'definition': '%s', 'rule': 'role = web'}".formatted(name))
        .ok()
        .path("id")
        .asLong();
  }

  private Agent claim(String node) {
    Agent agent = site.agent(node);
    assertThat(agent.gets()).isTrue();
    return agent;
  }
}
