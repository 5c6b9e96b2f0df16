package flyloft.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Teams;
import flyloft.audit.Actor;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Precondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final String JOB = "'job': {'definition': 'echo', 'nodes': ['web1']}}";

  @AutoClose private final TestJobs site = new TestJobs("");
  private final Sender owner = site.api.user("owner", "jobs:run");
  private final Schedules schedules = new Schedules(site.jobs);

  private JsonNode schedule() {
    return site.admin.send("GET /job-schedules").ok().path("items").path(0);
  }

  private String fire(Duration late) {
    Instant due = Instant.parse(schedule().path("next_at").asText()).plus(late);
    IntStream.range(0, 4).parallel().forEach(server -> schedules.fireDue(due));
    return schedule().path("last_problem").asText();
  }

  @Test
  void itFiresOnceWhenDueWithItsOwnersPresentRights() {
    owner.send("POST /job-schedules", "{'name': 'yearly', 'cron': '0 3 1 6 *', " + JOB).ok();
    assertThat(fire(Duration.ZERO)).isEmpty();
    assertThat(fire(Duration.ZERO)).contains("still running");
    site.admin.send("POST /jobs/" + schedule().path("last_job") + "/cancel", "{}").ok();
    assertThat(fire(Duration.ofHours(1))).contains("No server was up");
    new Teams(site.jobs.database()).removeMember(Actor.SYSTEM, "owner", "owner", Precondition.NONE);
    assertThat(fire(Duration.ZERO)).contains("jobs:run");
    assertThat(site.admin.send("GET /jobs").items("started_by")).containsExactly("owner");
  }

  @Test
  void oneForASingleTimeFiresOnce() {
    owner.send("POST /job-schedules", "{'name': 'once', 'at': '2999-01-01T00:00:00Z', " + JOB).ok();
    assertThat(fire(Duration.ZERO)).isEmpty();
    assertThat(schedule().path("next_at").isNull()).isTrue();
    site.api
        .user("other", "jobs:run if role = web")
        .send("DELETE /job-schedules/once")
        .refused(404, "no schedule");
    owner.send("DELETE /job-schedules/once").ok();
  }

  @Test
  void timesAreCheckedAndKeepToTheirZone() {
    Map.of(
            "'cron': '61 * * * *'", "five fields",
            "'cron': '* * *'", "five fields",
            "'cron': '0 0 * * *', 'zone': 'Mars'", "time zone",
            "'at': '2001-01-01T00:00:00Z'", "not in the future",
            "'zone': 'UTC'", "is needed")
        .forEach(
            (when, cause) ->
                owner
                    .send("POST /job-schedules", "{'name': 'x', " + when + ", " + JOB)
                    .refused(400, cause));
    assertThat(
            Timetable.next("0 4 * * SUN", "Europe/Berlin", Instant.parse("2030-03-25T00:00:00Z")))
        .contains(Instant.parse("2030-03-31T02:00:00Z"));
  }
}
