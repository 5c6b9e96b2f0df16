package flyloft.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TaskInputTest extends OnScratchNode {
  @Test
  void everyDeclaredTypeIsCheckedAsPuppetChecksIt() throws IOException {
    JsonNode answer =
        node.evaluate(ScratchNode.RESOURCES.resolve("types.rb"), "", ScratchNode.MODULE.toString());
    assertThat(answer.get("tasks").asInt()).isEqualTo(10);
    assertThat(answer.get("differences")).isEmpty();
  }

  @Test
  void faultyInputIsRefusedByNameBeforeAnythingRuns() throws IOException {
    assertThat(refusal("patch", Map.of("security_onyl", true)))
        .contains("no parameter \"security_onyl\"");
    assertThat(refusal("patch", Map.of("security_only", "true")))
        .contains("'security_only'", "Boolean");
    assertThat(refusal("recert", Map.of())).isEqualTo("'challenge' is missing");
    assertThat(refusal("recert", Map.of("challenge", "a\0secret"))).doesNotContain("secret");
    assertThat(node.run("recert", "{\"challenge\": \"secret").error())
        .contains("one JSON object")
        .doesNotContain("secret");
    assertThat(node.run("patch", "[".repeat(10_000)).error()).contains("one JSON object");
    assertThat(node.run("patch", " ".repeat(2 << 20)).error()).contains("more than 1048576 bytes");
    assertThat(node.calls()).isEmpty();
  }

  @Test
  void classesAreReadFromTheAgentsFile() throws IOException {
    node.settings(Map.of("classfile", node.path("classes.txt")), "");
    JsonNode none = node.run("class_enumerate", "").ok();
    assertThat(none.get("classes")).isEmpty();
    assertThat(none.get("note").asText()).contains("classes.txt");

    node.write("classes.txt", "\uFEFFrole::web\r\n\r\nbase\r\nrole::web");
    assertThat(node.run("class_enumerate", "\uFEFF{\"_task\": \"x\"}\r\n").ok())
        .hasToString("{\"classes\":[\"base\",\"role::web\"]}");
    assertThat(node.calls()).allMatch(call -> call.startsWith("puppet config print"));
  }
}
