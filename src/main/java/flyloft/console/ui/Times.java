package flyloft.console.ui;

import static j2html.TagCreator.time;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.inventory.Submissions;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;

/** Times and spans. Every time is in UTC, so that people in two places read the same. */
public final class Times {
  private static final DateTimeFormatter EXACT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ISO_LOCAL_TIME.withZone(ZoneOffset.UTC);

  private Times() {}

  /** Such as "5 min ago" or "in 3 days". Pointing at it shows the exact time. */
  public static DomContent ago(JsonNode when) {
    return shown(
        when,
        at -> {
          Duration since = Duration.between(at, Instant.now());
          if (since.abs().toSeconds() < 60) {
            return "just now";
          }
          return since.isNegative() ? "in " + rough(since.abs()) : rough(since) + " ago";
        });
  }

  public static DomContent exact(JsonNode when) {
    return shown(when, EXACT::format);
  }

  /** The time of day alone. */
  public static DomContent clock(JsonNode when) {
    return shown(when, at -> CLOCK.format(at.truncatedTo(ChronoUnit.SECONDS)));
  }

  private static DomContent shown(JsonNode when, Function<Instant, String> words) {
    return Submissions.time(when)
        .<DomContent>map(
            at -> time(words.apply(at)).attr("datetime", at).withTitle(EXACT.format(at)))
        .orElseGet(() -> Ui.muted("–"));
  }

  private static String rough(Duration length) {
    if (length.toDays() >= 730) {
      return Ui.count(length.toDays() / 365, "year");
    } else if (length.toHours() >= 48) {
      return Ui.count(length.toDays(), "day");
    }
    return length.toMinutes() >= 120 ? length.toHours() + " h" : length.toMinutes() + " min";
  }

  /** Such as "120 ms", "3.4 s" or "12 min". */
  public static String length(Duration length) {
    if (length.toMillis() < 1000) {
      return length.toMillis() + " ms";
    }
    return length.toSeconds() < 120
        ? String.format(Locale.ROOT, "%.1f s", length.toMillis() / 1000.0)
        : rough(length);
  }
}
