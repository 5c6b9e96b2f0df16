package flyloft.console.fleet;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.SERVERS_READ;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.li;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Paging;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The overview's cards on certificates, the cache and the servers. */
final class UpkeepCards {
  private static final int MOST_SHOWN = 5;
  private static final Duration SOON = Duration.ofDays(30);

  private UpkeepCards() {}

  /** Those that the visitor may see. */
  static List<DomContent> of(Visit visit) {
    List<DomContent> cards = new ArrayList<>();
    if (visit.may(CERTIFICATES_READ)) {
      cards.add(Ui.card("Certificates", Ui.orReason(() -> certificates(visit))));
    }
    if (visit.caller().has(CACHE_READ)) {
      cards.add(cache(visit));
    }
    if (visit.may(SERVERS_READ)) {
      cards.add(servers(visit));
    }
    return cards;
  }

  private static DomContent certificates(Visit visit) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Url all = Url.of("/certificates");
    Url expiring =
        all.with("state", "signed")
            .with("expires_after", now)
            .with("expires_before", now.plus(SOON));
    return each(
        some(
            visit,
            all.with("state", "requested"),
            Url.of("/certificates/-/waiting"),
            "Waiting to be signed",
            "No request is waiting."),
        some(
            visit,
            expiring,
            all.with("state", "signed").with("expiring", true),
            "Expiring within 30 days",
            "None expires within 30 days."));
  }

  private static DomContent some(Visit visit, Url list, Url more, String heading, String none) {
    JsonNode page = visit.api().get(list.with("limit", MOST_SHOWN));
    if (page.path("items").isEmpty()) {
      return Ui.muted(none);
    }
    return div(
        h3(heading),
        ul(
                each(page.path("items").valueStream().map(UpkeepCards::certificate)),
                Ui.when(page.hasNonNull("next"), () -> li(Ui.link(more, "More"))))
            .withClass("pairs"));
  }

  private static DomContent certificate(JsonNode one) {
    String name = one.path("name").asText();
    boolean requested = one.path("state").asText().equals("requested");
    return li(
        Ui.link(Url.of("/certificates/{}", name).with("request", requested ? true : null), name),
        requested ? Ui.badge("requested") : Times.ago(one.path("expires_at")));
  }

  private static DomContent cache(Visit visit) {
    String heading = "Catalog cache, last 24 hours";
    JsonNode summary = visit.api().get(Url.of("/cache/summary"));
    long hits = summary.path("hits").asLong();
    long all = hits + summary.path("compiles").asLong();
    if (all == 0) {
      return Ui.card(heading, Ui.muted("No agent has asked for a catalog."));
    }
    Duration saved = Duration.ofSeconds(summary.path("seconds_saved").asLong());
    List<JsonNode> causes = visit.api().first(3, Url.of("/cache/top"));
    return Ui.card(
        heading,
        Ui.figures(
            Ui.figure("Hit rate", Ui.percent(hits, all), Tone.GOOD),
            Ui.figure(
                "Compile time saved", saved.isZero() ? "0 s" : Times.length(saved), Tone.GOOD)),
        Ui.muted(Ui.count(hits, "hit") + " and " + Ui.count(all - hits, "compile")),
        Ui.when(
            !causes.isEmpty(),
            () ->
                div(
                    h3("Costliest causes of compiles"),
                    ul(each(causes, UpkeepCards::cost)).withClass("pairs"))));
  }

  private static DomContent cost(JsonNode cost) {
    return li(
        span(
            Ui.badge(Tone.PLAIN, cost.path("reason").asText()),
            text(" " + Ui.shortened(cost.path("cause").asText(), 80))),
        Ui.muted(Ui.count(cost.path("compiles").asLong(), "compile")));
  }

  private static DomContent servers(Visit visit) {
    List<JsonNode> servers = visit.api().all(Url.of("/servers"));
    List<JsonNode> code =
        visit.api().find(Url.of("/code").with("limit", Paging.MOST)).stream()
            .flatMap(page -> page.path("items").valueStream())
            .toList();
    return Ui.card(
        "Servers",
        servers.isEmpty()
            ? Ui.muted("No server has run in the last week.")
            : ul(each(servers, server -> server(server, code))).withClass("entries"));
  }

  private static DomContent server(JsonNode server, List<JsonNode> code) {
    boolean up = server.path("up").asBoolean();
    List<JsonNode> served =
        code.stream().filter(one -> one.path("server").equals(server.path("name"))).toList();
    long behind = served.stream().filter(one -> !one.path("current").asBoolean()).count();
    Optional<String> production =
        served.stream()
            .filter(
                one ->
                    one.path("environment").asText().equals("production")
                        && one.hasNonNull("server_commit"))
            .map(one -> "production at %.8s".formatted(one.path("server_commit").asText()))
            .findFirst();
    return li(
        Ui.row(
            Ui.badge(up ? "up" : "down"),
            strong(server.path("name").asText()),
            Ui.when(
                !served.isEmpty(),
                () ->
                    behind == 0
                        ? Ui.badge(Tone.GOOD, "code is current")
                        : Ui.badge(Tone.WARN, "behind in " + Ui.count(behind, "environment")))),
        div(
                span("Flyloft " + server.path("version").asText()),
                span(
                    text(up ? "started " : "last seen "),
                    Times.ago(server.path(up ? "started_at" : "seen_at"))),
                Ui.when(production.isPresent(), () -> span(production.orElseThrow())))
            .withClass("about"));
  }
}
