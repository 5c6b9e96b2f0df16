package flyloft.console.ui;

import static j2html.TagCreator.a;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.ul;

import flyloft.console.web.Url;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Charts, drawn on the server. Each has its numbers as text too. */
public final class Charts {
  /** A labelled amount. {@code shown} is the amount in words. */
  public record Bar(DomContent label, double amount, String shown, Tone tone) {}

  /** A part of a column. */
  public record Part(String name, long amount, Tone tone) {}

  /** Its first part is at the bottom. */
  public record Column(String label, Url link, List<Part> parts) {
    long total() {
      return parts.stream().mapToLong(Part::amount).sum();
    }
  }

  private Charts() {}

  /** One below the other, each as long as its share of the largest. */
  public static DomContent bars(List<Bar> bars) {
    double most = bars.stream().mapToDouble(Bar::amount).max().orElse(0);
    return ul(each(
            bars,
            bar ->
                li(
                    div(bar.label),
                    drawing(rectangle(bar.tone, 0, share(bar.amount, most), 100)),
                    span(bar.shown).withClass("number"))))
        .withClass("bars");
  }

  /** Side by side, with a legend that has each part's sum. */
  public static DomContent columns(List<Column> columns) {
    return columns(
        columns, (one, other) -> new Part(one.name, one.amount + other.amount, one.tone));
  }

  /** For amounts that stand at some time, and do not add up. The legend has the last. */
  public static DomContent levels(List<Column> columns) {
    return columns(columns, (earlier, later) -> later);
  }

  private static DomContent columns(List<Column> columns, BinaryOperator<Part> inLegend) {
    long most = columns.stream().mapToLong(Column::total).max().orElse(0);
    Map<String, Part> sums = new LinkedHashMap<>();
    for (Column column : columns) {
      for (Part part : column.parts) {
        sums.merge(part.name, part, inLegend);
      }
    }
    return div(
        p(Ui.count(most)).withClass("scale"),
        div(each(columns, column -> column(column, most))).withClass("columns-chart"),
        ul(each(
                sums.values(),
                part -> li(Ui.count(part.amount) + " " + part.name).withClass(part.tone.css())))
            .withClass("legend"));
  }

  private static DomContent column(Column column, long most) {
    List<DomContent> parts = new ArrayList<>();
    double top = 100;
    for (Part part : column.parts) {
      double height = share((double) part.amount, (double) most);
      top -= height;
      parts.add(rectangle(part.tone, top, 100, height));
    }
    String words =
        column.parts.stream()
            .map(part -> Ui.count(part.amount) + " " + part.name)
            .collect(Collectors.joining(", ", column.label + ": ", ""));
    return a(drawing(parts.toArray(DomContent[]::new)), span(column.label))
        .withHref(column.link.href())
        .withTitle(words)
        .attr("aria-label", words);
  }

  /** In percent. One failure among thousands of runs must still show. */
  private static double share(double amount, double most) {
    return amount <= 0 ? 0 : Math.max(1, 100 * amount / most);
  }

  private static DomContent drawing(DomContent... shapes) {
    return tag("svg")
        .with(shapes)
        .attr("viewBox", "0 0 100 100")
        .attr("preserveAspectRatio", "none")
        .attr("aria-hidden", "true");
  }

  private static DomContent rectangle(Tone tone, double top, double width, double height) {
    return tag("rect")
        .attr("class", tone.css())
        .attr("y", rounded(top))
        .attr("width", rounded(width))
        .attr("height", rounded(height));
  }

  private static String rounded(double number) {
    return String.format(Locale.ROOT, "%.1f", number);
  }
}
