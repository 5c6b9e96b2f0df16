package flyloft.console.ui;

import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.web.Url;
import flyloft.http.Problem;
import j2html.TagCreator;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.SpanTag;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The small parts of pages. */
public final class Ui {
  private static final int LONGEST_INLINE = 120;

  private Ui() {}

  /** {@code content} is made only if it is shown. */
  public static DomContent when(boolean shown, Supplier<DomContent> content) {
    return shown ? content.get() : each();
  }

  /** For a part of a page: if the API refuses it, the reason stands in its place. */
  public static DomContent orReason(Supplier<DomContent> content) {
    try {
      return content.get();
    } catch (Problem refusal) {
      return refusal.status() >= 500
          ? alert(Tone.BAD, refusal.getMessage())
          : muted(refusal.getMessage());
    }
  }

  public static ATag link(Url to, String label) {
    return a(label).withHref(to.href());
  }

  /** Of a node's name, to its page. */
  public static ATag node(String name) {
    return link(Url.of("/nodes/{}", name), name);
  }

  /** A link that looks like a button. {@code Form.action} makes one that does something. */
  public static ATag button(Url to, String label) {
    return link(to, label).withClass("button");
  }

  public static ATag primary(Url to, String label) {
    return link(to, label).withClass("button primary");
  }

  /** To a {@link Confirmation}. */
  public static ATag danger(Url to, String label) {
    return link(to, label).withClass("button danger");
  }

  /** Of a state as the API names it, such as {@code failed}. */
  public static SpanTag badge(String state) {
    return badge(Tone.of(state), state.replace('_', ' '));
  }

  public static SpanTag badge(Tone tone, String label) {
    return span(label).withClass("badge " + tone.css());
  }

  public static DivTag alert(Tone tone, String message) {
    return div(message)
        .withClass("alert " + tone.css())
        .attr("role", tone == Tone.BAD ? "alert" : "status");
  }

  /** What stands in for a list that has nothing. {@code next} says what to do about it. */
  public static DomContent empty(String what, String next, DomContent... buttons) {
    return div(p(strong(what)), p(next)).with(buttons).withClass("empty");
  }

  /** A box with a heading. Its last link, if it has the class {@code more}, is at the top. */
  public static DomContent card(String heading, DomContent... content) {
    return section(h2(heading)).with(content).withClass("card");
  }

  /** In a card: the way to all of what it shows a part of. */
  public static ATag more(Url to, String label) {
    return link(to, label).withClass("more");
  }

  /** Side by side, where there is room. */
  public static DomContent columns(DomContent... parts) {
    return div(parts).withClass("columns");
  }

  /** One above the other, as one of the {@link #columns}. */
  public static DomContent stack(DomContent... parts) {
    return div(parts).withClass("stack");
  }

  /** Small things in a line, with room between them. */
  public static DomContent row(DomContent... parts) {
    return div(parts).withClass("row");
  }

  public static DomContent figures(DomContent... figures) {
    return div(figures).withClass("figures");
  }

  public static DomContent figure(String label, String value, Tone tone) {
    return div(span(label), strong(value)).withClass("figure " + tone.css());
  }

  public static DomContent figure(String label, String value, Tone tone, Url to) {
    return a(span(label), strong(value)).withHref(to.href()).withClass("figure " + tone.css());
  }

  public static SpanTag muted(String words) {
    return span(words).withClass("muted");
  }

  /** A field of the API as text, or a dash if it has none. */
  public static DomContent text(JsonNode value) {
    if (value.isArray()) {
      List<String> items = value.valueStream().map(Ui::plain).toList();
      return items.isEmpty() ? muted("–") : TagCreator.text(String.join(", ", items));
    }
    return plain(value).isEmpty() ? muted("–") : TagCreator.text(plain(value));
  }

  /** A string as it is, nothing for null, and anything else as JSON. */
  public static String plain(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  /** Users' data. What is long is folded. */
  public static DomContent value(JsonNode value) {
    if (value.isMissingNode()) {
      return muted("–");
    }
    String line =
        value.isTextual() && !value.asText().isEmpty() ? value.asText() : value.toString();
    return line.length() <= LONGEST_INLINE && !line.contains("\n")
        ? code(line)
        : details(summary(code(shortened(line, LONGEST_INLINE / 2))), block(pretty(value)));
  }

  /** A string as it is, and anything else as JSON, an element to a line. */
  public static String pretty(JsonNode value) {
    return value.isTextual() ? value.asText() : Indented.json(value);
  }

  /** Preformatted text. */
  public static DomContent block(String text) {
    return pre(code(text)).withTabindex(0);
  }

  public static String shortened(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
  }

  public static String count(JsonNode number) {
    return count(number.asLong());
  }

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Only all is 100%, and only none is 0%. */
  public static String percent(long part, long whole) {
    long tenths = Math.round(1000.0 * part / whole);
    tenths = part == 0 || part == whole ? tenths : Math.max(1, Math.min(999, tenths));
    return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + "%";
  }

  /** Such as "1 node" and "2,000 nodes". */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** Makes "Job agents" of {@code JOB_AGENTS} or {@code job_agents}. */
  public static String words(String name) {
    String lower = name.toLowerCase(Locale.ROOT).replace('_', ' ');
    return lower.isEmpty() ? "" : Character.toUpperCase(lower.charAt(0)) + lower.substring(1);
  }
}
