package flyloft.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.console.SampleSite;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryEndpointsTest {
  private static final TestApi API = SampleSite.CONSOLE.api;
  private static final Sender ADMIN = API.token(SampleSite.ADMIN.session());

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name",
        "-name",
        "status",
        "-environment",
        "report_at",
        "-facts.os.name",
        "facts.motd",
        "facts.os"
      })
  void smallPagesGiveTheSameOrderAsOne(String sort) {
    String line = "GET /node-table?state=any&sort=" + sort;
    List<String> names = new ArrayList<>();
    for (String cursor = ""; !cursor.endsWith("=null"); ) {
      Answer page = ADMIN.send(line + "&limit=5" + cursor);
      names.addAll(page.items("name"));
      cursor = "&cursor=" + page.json().path("next").asText();
    }

    assertThat(names)
        .hasSizeGreaterThan(20)
        .doesNotHaveDuplicates()
        .isEqualTo(ADMIN.send(line).items("name"));
  }

  @Test
  void theWorstStatusSortsFirstAndBadInputIsNamed() {
    assertThat(
            ADMIN.send("GET /node-table?search=sample&sort=status").items("status").stream()
                .distinct())
        .containsExactly("failed", "unreported", "changed", "noop", "unchanged");
    ADMIN.send("GET /node-table?sort=id").refused(400, "'sort' must be");
    ADMIN.send("GET /node-table?facts=.").refused(400, "Give a fact's name");
    ADMIN.send("GET /report-counts?days=0").refused(400, "'days' must be");
    API.token(SampleSite.LIMITED.session())
        .send("GET /node-table?group=All%20Nodes")
        .refused(403, "groups:read");
  }

  @Test
  void theCountersOfRunsAgreeWithTheReportsThemselves() {
    Answer counted = ADMIN.send("GET /report-counts?days=3");

    assertThat(counted.json()).isEqualTo(ADMIN.send("GET /report-counts?days=3&rule=name~.").ok());
    assertThat(counted.items("failed").stream().mapToInt(Integer::parseInt).sum())
        .isPositive()
        .isEqualTo(ADMIN.send("GET /reports?status=failed").items("hash").size());
  }

  @Test
  void everyFactHasAnExample() {
    assertThat(ADMIN.send("GET /fact-examples").items("name"))
        .contains("os")
        .isEqualTo(ADMIN.send("GET /facts").items("name"));
  }
}
