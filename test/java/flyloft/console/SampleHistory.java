package flyloft.console;

import static flyloft.console.SampleSite.MARKUP;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.ca.SampleCa;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.impact.SampleAnalysis;
import flyloft.manifests.TestCode;
import java.util.List;

/** {@link SampleWork}, what only servers and agents would add to it, and markup in all its text. */
final class SampleHistory {
  static final String NTP =
      """
      class ntp (
        Array[String[1]] $servers = [],
        Boolean $iburst_enable = false,
        Enum['running', 'stopped'] $ensure = 'running',
        Optional[Integer[1, 17]] $maxpoll = undef,
        Optional[String] $banner = undef,
        Hash $options = {},
        Optional[Sensitive[String]] $key = undef,
      ) {}
      """;

  private final TestApi api;
  private final Sender admin;

  private SampleHistory(TestApi api, String token) {
    this.api = api;
    admin = api.token(token);
  }

  static void add(TestApi api, String token) {
    new TestCode(api.services.settings())
        .write("production/modules/ntp/manifests/init.pp", NTP)
        .write("production/modules/role/manifests/web.pp", "class role::web {}");
    SampleHistory history = new SampleHistory(api, token);
    SampleWork.requests().forEach(history::send);
    history.addMarkup();
    history.addCertificates();
    history.addFinishedJob();
    history.addDeploys();
    long analysis =
        history
            .send("POST /impact {\"from\": \"production\", \"to\": \"more_workers\"}")
            .path("id")
            .asLong();
    SampleAnalysis.finish(
        api.services, analysis, "Unknown variable: '" + MARKUP + "' (file: db.pp, line: 7)");
  }

  private JsonNode send(String request) {
    String[] parts = request.replace("MARKUP", MARKUP).split(" ", 3);
    return admin.send(parts[0] + " " + parts[1], parts[2].getBytes(UTF_8)).ok();
  }

  private void addMarkup() {
    """
    POST /groups {"name": "Z MARKUP", "description": "MARKUP", "rule": ["=", ["fact", "MARKUP"], "MARKUP"], "pins": ["MARKUP"], "variables": {"motd": "MARKUP"}}
    PUT /hiera/value {"level": "role/MARKUP", "key": "z MARKUP", "value": {"MARKUP": "MARKUP"}, "message": "MARKUP"}
    PUT /job-definitions/say {"description": "MARKUP", "kind": "command", "user": "root", "command": ["/bin/echo", "MARKUP", "{{text}}"], "parameters": {"text": {"type": "string", "preset": "MARKUP"}}}
    POST /teams {"name": "odd", "description": "MARKUP", "groups": ["ldap:MARKUP"]}
    POST /users {"name": "odd", "display_name": "MARKUP", "teams": ["odd"]}
    POST /tokens {"user": "odd", "label": "MARKUP"}
    POST /patching/results {"node": "db02.sample.test", "result": {"status": "patched", "packages": [{"name": "MARKUP", "status": "updated"}]}}
    POST /compliance/results {"schema_version": "compliance.v1", "source": {"scanner": "odd"}, "results": [{"node": "db01.sample.test", "benchmark_id": "MARKUP", "control_id": "MARKUP", "severity": "low", "status": "fail", "message": "MARKUP", "timestamp": ""}]}
    POST /secrets {"label": "MARKUP", "value": "another-made-up-k3y", "scrub": false}
    """
        .lines()
        .forEach(this::send);
  }

  private void addCertificates() {
    SampleCa ca = new SampleCa(api.services);
    for (String host : List.of("web01", "web02", "db01", "cache01")) {
      ca.request(host + ".sample.test", host.replaceAll("\\d", ""));
      send(
          "POST /certificates/%s.sample.test/sign {\"ttl\": \"%s\"}"
              .formatted(host, host.equals("web02") ? "20d" : "5y"));
    }
    send("POST /certificates/cache01.sample.test/revoke {}");
    ca.request("web09.sample.test", "web");
    ca.request("odd.sample.test", MARKUP);
    send(
        "POST /enrolment-tokens {\"certname\": \"web*.sample.test\", \"uses\": 5, \"extensions\": {\"pp_role\": \"MARKUP\"}}");
    send("POST /registrations {\"names\": [\"app07.sample.test\"]}");
  }

  private void addFinishedJob() {
    long job =
        send("POST /jobs {\"definition\": \"say\", \"rule\": \"name ~ ^(web|db)0[12]\"}")
            .path("id")
            .asLong();
    String script =
        """
        UPDATE job SET ended_at = now() WHERE id = JOB;
        UPDATE job_run SET started_at = now() - interval '3 s', ended_at = now(), exit_code = 0,
          state = 'succeeded' WHERE job_id = JOB;
        UPDATE job_run SET state = 'failed', exit_code = 1, message = 'It exited with 1 MARKUP'
          WHERE job_id = JOB AND certname LIKE 'db02%';
        INSERT INTO job_event (job_id, number, node_id, certname, kind, text)
        SELECT job_id, row_number() OVER (ORDER BY certname, step), node_id, certname, kind, text
        FROM job_run, LATERAL (VALUES (1, 'running', ''), (2, 'stdout', E'Saying it\\nMARKUP\\n'),
          (3, 'stderr', E'warning: no terminal\\n'), (4, state, message)) AS said (step, kind, text)
        WHERE job_id = JOB""";
    run(script.replace("JOB", "" + job));
  }

  private void addDeploys() {
    run(
        """
        INSERT INTO server VALUES ('puppet1', '1', '', now(), now() + interval '1 day', false),
          ('puppet2', '1', '', now(), now() + interval '1 day', false);
        INSERT INTO deploy_server VALUES ('puppet1'), ('puppet2');
        INSERT INTO deploy (token, started_by, via) VALUES (gen_random_uuid(), 'ann', 'session');
        INSERT INTO deploy_step (deploy_id, environment, action, state, branch, commit, error, started_at, finished_at)
        VALUES (1, 'production', 'HEAD', 'deployed', 'production', md5('a') || '01234567', '', now(), now()),
          (1, 'staging', 'HEAD', 'deployed', 'MARKUP', md5('b') || '01234567', '', now(), now()),
          (1, 'more_workers', 'HEAD', 'failed', 'more-workers', NULL, 'r10k exited with 1 MARKUP', now(), now());
        INSERT INTO deploy_build
        SELECT id, name, 0, error, 'INFO -> Deploying MARKUP', false, now() - interval '4 s', now()
        FROM deploy_step, deploy_server;
        INSERT INTO code_environment (name, step_id, deploy_id, branch, commit)
        SELECT environment, id, deploy_id, branch, commit FROM deploy_step WHERE commit IS NOT NULL;
        INSERT INTO code_served
        SELECT deploy_server.name, code.name, step_id, true, commit, '' FROM deploy_server, code_environment AS code;
        UPDATE code_served SET reached = false, commit = md5('c'), error = 'The disk is full MARKUP'
        WHERE server = 'puppet2' AND environment = 'staging'""");
  }

  private void run(String script) {
    for (String statement : script.replace("MARKUP", MARKUP).split(";")) {
      api.services.database().run(db -> db.execute(statement));
    }
  }
}
