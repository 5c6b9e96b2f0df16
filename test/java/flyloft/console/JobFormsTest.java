package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JobFormsTest extends FormsFixture {
  private static void define(String name, String fields) {
    API.send("PUT /job-definitions/" + name, "{'kind': 'command', 'user': 'root', " + fields + "}")
        .ok();
  }

  @Test
  void aDefinitionIsMadeFromRowsAndAnUntouchedFormChangesNothing() {
    form("/jobs/definitions/-/new")
        .type(
            "name",
            "bounce",
            "command",
            "/bin/systemctl\nrestart\n{{unit}}\n",
            "input-name",
            "unit",
            "input-type",
            "enum",
            "input-values",
            "a\nb",
            "input-pattern",
            "hidden")
        .submit()
        .next();
    assertThat(read("/job-definitions/bounce", ""))
        .contains(
            "'command':['/bin/systemctl','restart','{{unit}}']",
            "'pattern':null,'values':['a','b']");
    assertThat(
            form("/jobs/definitions/-/new")
                .type("name", "bounce", "command", "/bin/true")
                .submit()
                .status())
        .isEqualTo(409);

    define(
        "awkward",
        "'command': ['/bin/sh', '-c', 'a\\nb', '', '{{text}}', '{{list}}'], 'parameters': {'text': {'type': 'string', 'preset': '', 'max': 9},"
            + " 'list': {'type': 'array', 'preset': []}}, 'variables': {'KEY': {'type': 'string', 'sensitive': true}}");
    String before = read("/job-definitions/awkward", "");
    form("/jobs/definitions/awkward/edit").submit().next();
    assertThat(read("/job-definitions/awkward", ""))
        .isEqualTo(before.replace("'version':1", "'version':2"));

    form("/jobs/definitions/awkward/remove").submit().next();
    assertThat(API.send("GET /job-definitions/awkward").status()).isEqualTo(404);
  }

  @Test
  void aJobIsPreviewedStartedCancelledAndOfferedAgain() {
    define(
        "typed",
        "'command': ['/bin/echo', '{{count}}', '{{words}}'], 'parameters': {'count': {'type': 'integer', 'max': 5}, 'words': {'type': 'array'}},"
            + " 'variables': {'KEY': {'type': 'string', 'sensitive': true}}");
    Filled form =
        form("/jobs/new?definition=typed&rule=role%3Ddb")
            .type("p-count", "6", "p-words", "a, b\nc", "p-KEY", "s3cret-k3y", "batch_size", "2");

    assertThat(form.to("/jobs/preview").ok()).contains("at most 5");
    assertThat(form.submit().html()).contains("at most 5", "a, b").doesNotContain("s3cret");
    assertThat(form.type("p-count", "5").to("/jobs/preview").ok())
        .contains("Offline 4", "db04")
        .doesNotContain("web01");
    String job = form.submit().next();
    assertThat(read(job, "/values"))
        .isEqualTo("{'count':5,'words':['a, b','c'],'KEY':'[redacted]'}");

    assertThat(ADMIN.get(job + "/cancel").ok()).contains("waiting for 4 nodes");
    form(job + "/cancel").submit().next();
    assertThat(read(job, "/runs")).isEqualTo("{'cancelled':4}");
    String again =
        ADMIN.get(job).links().stream()
            .filter(link -> link.contains("again="))
            .findFirst()
            .orElseThrow();
    assertThat(read(form(again).type("p-KEY", "s3cret-k3y").submit().next(), ""))
        .contains("'waiting':4", "'words':['a, b','c']");
  }

  @Test
  void aJobWithoutTargetsIsRefusedAndALimitedUserReachesOnlyTheirs() {
    define("plain", "'command': ['/bin/true']");
    Visitor limited =
        CONSOLE.user(
            "runner", "jobs:read if role = db", "jobs:run if role = db", "nodes:read if role = db");

    assertThat(form("/jobs/new?definition=plain").submit().status()).isEqualTo(400);
    Filled form = new Filled(limited, "/jobs/new?definition=plain");
    assertThat(
            form.type("rule-field", "name", "rule-operator", "~", "rule-value", "01")
                .to("/jobs/preview")
                .ok())
        .contains("Offline 1", "db01")
        .doesNotContain("web01");
    assertThat(form.type("nodes", "web01.sample.test").submit().status()).isEqualTo(400);
  }

  @Test
  void schedulesAreAddedAndRemoved() {
    define("timed", "'command': ['/bin/true']");
    String editor = "/jobs/schedules/new?definition=timed&nodes=db01.sample.test";
    form(editor)
        .type("name", "nightly", "cron", "30 2 * * *", "zone", "Europe/Berlin")
        .submit()
        .next();
    form(editor).type("name", "once", "repeats", "once", "at", "2099-01-31T12:00").submit().next();

    assertThat(read("/job-schedules", "/items"))
        .contains("'cron':'30 2 * * *','zone':'Europe/Berlin'", "'next_at':'2099-01-31T12:00:00Z'");
    form("/jobs/schedules/nightly/remove").submit().next();
    assertThat(API.send("GET /job-schedules").items("name")).containsExactly("once");
  }
}
