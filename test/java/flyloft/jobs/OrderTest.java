package flyloft.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Teams;
import flyloft.audit.Actor;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Precondition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderTest {
  @AutoClose private static final TestJobs SITE = new TestJobs("");

  @BeforeAll
  static void define() {
    SITE.define(
            "typed",
            """
            'command': ['/bin/echo', '{{n}}', '{{f}}', '{{b}}', '{{e}}', '{{s}}', '{{a}}'],
            'parameters': {
              'n': {'type': 'integer', 'min': 1, 'max': 5, 'preset': 2},
              'f': {'type': 'float', 'max': 1.5, 'optional': true},
              'b': {'type': 'boolean', 'optional': true},
              'e': {'type': 'enum', 'values': ['x', '1'], 'optional': true},
              's': {'type': 'string', 'pattern': 'a|b+', 'max': 3, 'optional': true},
              'a': {'type': 'array', 'pattern': '[a-z]+', 'optional': true}}
            """)
        .ok();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          'n': true; type integer
          'n': 2.0; type integer
          'n': '2'; type integer
          'n': null; type integer
          'n': 6; at most 5
          'f': 1.6; at most 1.5
          'f': 1e999; type float
          'b': 'true'; type boolean
          'e': 1; type enum
          'e': 'X'; one of [x, 1]
          's': 'ab'; must match
          's': 'a\\n'; must match
          's': 'bbbb'; length of at most 3
          'a': ['ok', 'NO']; must match
          'a': ['\\u0000']; type array
          'other': 1; unknown
          """)
  void aWrongValueIsRefusedByName(String values, String cause) {
    SITE.admin
        .send(
            "POST /jobs",
            "{'definition': 'typed', 'nodes': ['web1'], 'parameters': {" + values + "}}")
        .refused(400, cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          'command': ['echo']; full path
          'command': []; full path
          'command': ['/a', '{{p}}']; names no parameter
          'command': ['/a', '{{p}}', '-x={{p}}'], 'parameters': {'p': {'type': 'string'}}; whole word
          'command': ['/a'], 'parameters': {'p': {'type': 'string'}}; not in the command
          'command': ['/a'], 'variables': {'P': {'type': 'enum'}}; needs 'values'
          'command': ['/a'], 'variables': {'P=': {'type': 'string'}}; no name
          'command': ['/a'], 'variables': {'P': {'type': 'string', 'pattern': '('}}; faulty pattern
          'command': ['/a'], 'variables': {'P': {'type': 'integer', 'min': 'x'}}; min or max
          'command': ['/a'], 'variables': {'P': {'type': 'integer', 'min': 3, 'preset': 2}}; at least 3
          'command': ['/a'], 'time_limit': 0; time_limit
          'task': 'a::b'; is needed by the kind command
          """)
  void aFaultyDefinitionIsRefused(String fields, String cause) {
    SITE.define("faulty", fields).refused(400, cause);
  }

  @Test
  void anObjectIsNoDeeperThanAnAgentCanRead() {
    String task =
        "{'kind': 'task', 'task': 'a::b', 'user': 'root', 'parameters': {'o': {'type': 'object'}}}";
    SITE.admin.send("PUT /job-definitions/deep", task).ok();
    String deep = "{'o': ".repeat(52) + "1" + "}".repeat(52);
    SITE.admin
        .send("POST /jobs", "{'definition': 'deep', 'nodes': ['web1'], 'parameters': " + deep + "}")
        .refused(400, "nested");
  }

  @Test
  void textsAreReadByTheirDeclaredType() {
    JsonNode job =
        SITE.admin
            .send(
                "POST /jobs",
                "{'definition': 'typed', 'nodes': ['web1'], 'set': ['e=1', 'b=true', 'a=x,y', 'f=1']}")
            .ok();
    assertThat(job.path("values"))
        .hasToString("{\"a\":[\"x\",\"y\"],\"b\":true,\"e\":\"1\",\"f\":1,\"n\":2}");
    SITE.admin.send("DELETE /job-definitions/typed").refused(409, "job " + job.path("id"));
  }

  @Test
  void targetsStayWithinGrants() {
    Sender web =
        SITE.api.user("web", "jobs:run if role = web", "jobs:read if role = web", "nodes:read");
    String echo = "{'definition': 'echo', ";
    web.send("POST /jobs", echo + "'nodes': ['web1', 'db1', 'nope']}").refused(400, "db1, nope");
    web.send("POST /jobs", echo + "'rule': 'role = db'}").refused(400, "No active node");
    web.send("POST /jobs", echo + "'concurrency': 1}").refused(400, "Give any of");
    assertThat(
            web.send("POST /jobs/preview", echo + "'query': 'nodes[certname] {}'}")
                .ok()
                .findValuesAsText("node"))
        .containsExactly("web1", "web2", "web3");

    SITE.admin.send("POST /groups", "{'name': 'ones', 'rule': 'name ~ 1'}").ok();
    assertThat(
            web.send("POST /jobs/preview", echo + "'group': 'ones'}").ok().findValuesAsText("node"))
        .containsExactly("web1");

    long both = SITE.start("'nodes': ['web3', 'db1']");
    long theirs = SITE.start("'nodes': ['db1']");
    TestJobs.Agent db = SITE.agent("db1");
    db.claim();
    assertThat(web.send("GET /jobs").items("id")).contains("" + both).doesNotContain("" + theirs);
    assertThat(web.send("GET /jobs?node=db1").items("id")).isEmpty();
    assertThat(web.send("GET /jobs/" + both + "/runs").items("node")).containsExactly("web3");
    assertThat(web.send("GET /jobs/" + both + "/events").items("node")).isEmpty();
    for (String rest : List.of("", "/runs", "/events", "/stream")) {
      web.send("GET /jobs/" + theirs + rest).refused(404, "no job");
    }
    web.send("POST /jobs/" + theirs + "/cancel", "{}").refused(404, "no job");
    web.send("POST /jobs/" + both + "/cancel", "{}").ok();
    assertThat(SITE.states(both)).isEqualTo(Map.of("web3", "cancelled", "db1", "running"));
    assertThat(db.claim().path("cancel")).isEmpty();
  }

  @Test
  void aGrantForOneDefinitionOpensNoOther() {
    Sender one = SITE.api.user("one");
    new Teams(SITE.jobs.database())
        .grant(Actor.SYSTEM, "one", "jobs:run", null, "echo", Precondition.NONE);
    one.send("POST /jobs/preview", "{'definition': 'echo', 'nodes': ['db1']}").ok();
    one.send("POST /jobs", "{'definition': 'typed', 'nodes': ['db1']}").refused(403, "jobs:run");
    one.send("POST /jobs", "{'definition': 'echo', 'rule': 'role = db'}")
        .refused(403, "nodes:read");
  }
}
