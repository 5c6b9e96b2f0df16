package flyloft.console;

import flyloft.console.Visitor.Seen;
import flyloft.console.web.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A form of a page, posted as a browser would: with all that it holds, and what a test types. */
final class Filled {
  private static final Pattern CONTROL =
      Pattern.compile(
          "(?s)<input([^>]*)>|<textarea([^>]*)>\n(.*?)</textarea>|<select([^>]*)>(.*?)</select>");
  private static final Pattern OPTION = Pattern.compile("<option value=\"([^\"]*)\"( selected)?");

  private final Visitor visitor;
  private final String action;
  private final List<String[]> fields = new ArrayList<>();

  /** The last form of the page that posts. */
  Filled(Visitor visitor, String address) {
    this.visitor = visitor;
    Seen page = visitor.get(address);
    page.ok();
    String html = page.html().replaceAll("(?s)<template>.*?</template>", "");
    String form = html.substring(html.lastIndexOf("<form method=\"post\"")).split("</form>")[0];
    action = attribute(form, "action").substring(Url.ROOT.length());
    CONTROL.matcher(form).results().forEach(this::take);
  }

  private static String attribute(String tag, String name) {
    return Pattern.compile(" " + name + "=\"([^\"]*)\"")
        .matcher(tag)
        .results()
        .findFirst()
        .map(it -> Seen.unescaped(it.group(1)))
        .orElse("");
  }

  private void take(MatchResult control) {
    if (control.group(2) != null) {
      add(attribute(control.group(2), "name"), Seen.unescaped(control.group(3)));
    } else if (control.group(4) != null) {
      OPTION
          .matcher(control.group(5))
          .results()
          .reduce((chosen, next) -> next.group(2) == null ? chosen : next)
          .ifPresent(
              option -> add(attribute(control.group(4), "name"), Seen.unescaped(option.group(1))));
    } else if (!control.group(1).contains("type=\"checkbox\"")
        || control.group(1).endsWith(" checked")) {
      add(attribute(control.group(1), "name"), attribute(control.group(1), "value"));
    }
  }

  /** Names and values in turn, as of a row that is added. */
  Filled add(String... more) {
    for (int at = 0; at < more.length; at += 2) {
      fields.add(new String[] {more[at], more[at + 1]});
    }
    return this;
  }

  /** Names and values in turn. Each goes into the first field of its name, or ticks a box. */
  Filled type(String... typed) {
    for (int at = 0; at < typed.length; at += 2) {
      String name = typed[at];
      String value = typed[at + 1];
      fields.stream()
          .filter(field -> field[0].equals(name))
          .findFirst()
          .ifPresentOrElse(field -> field[1] = value, () -> add(name, value));
    }
    return this;
  }

  /** As a script disables the fields that do not apply. */
  Filled without(String... names) {
    fields.removeIf(field -> List.of(names).contains(field[0]));
    return this;
  }

  Seen submit() {
    return to(action);
  }

  /** To a panel. */
  Seen to(String address) {
    return visitor.post(
        address,
        fields.stream()
            .filter(field -> !field[0].equals("csrf-token"))
            .flatMap(field -> Stream.of(field[0], field[1].replace("\n", "\r\n")))
            .toArray(String[]::new));
  }
}
