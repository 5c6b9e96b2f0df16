package flyloft.console.editors;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.option;
import static j2html.TagCreator.select;
import static j2html.TagCreator.span;
import static j2html.TagCreator.template;
import static j2html.TagCreator.textarea;

import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import j2html.tags.Tag;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.SelectTag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Rows of the same fields, which one can add and remove. A row is a map from each cell's name to
 * its text. The first cell says what the row is about.
 *
 * @param noun what a row is, such as "condition"
 */
public record Repeated(String noun, List<Cell> cells) {
  /** One field of each row. With options it is a select. */
  public record Cell(
      String name, String caption, Map<String, String> options, Map<String, String> attributes) {
    public static Cell line(String name, String caption, String example) {
      return new Cell(name, caption, Map.of(), Map.of("placeholder", example));
    }

    public static Cell area(String name, String caption) {
      return new Cell(name, caption, Map.of(), Map.of("rows", "1"));
    }

    public static Cell choice(String name, String caption, Map<String, String> options) {
      return new Cell(name, caption, options, Map.of());
    }

    public Cell attr(String attribute, String value) {
      Map<String, String> more = new HashMap<>(attributes);
      more.put(attribute, value);
      return new Cell(name, caption, options, more);
    }

    /**
     * Shown only while the row's cell {@code other} has one of these values. It is posted anyway.
     */
    public Cell onlyIf(String other, String values) {
      return attr("data-if", other).attr("data-is", values);
    }

    /** Given the value of the cell that decides. */
    public boolean isShownFor(String value) {
      return List.of(attributes.getOrDefault("data-is", value).split(" ")).contains(value);
    }

    private DomContent render(String value) {
      Tag<?> control;
      if (!options.isEmpty()) {
        SelectTag select = select();
        options.forEach(
            (key, words) ->
                select.with(option(words).withValue(key).withCondSelected(key.equals(value))));
        control = select;
      } else {
        control =
            attributes.containsKey("rows") ? textarea("\n" + value) : input().withValue(value);
        control.attr("autocomplete", "off");
        control.attr("autocapitalize", "none");
        control.attr("spellcheck", "false");
      }
      attributes.forEach(control::attr);
      control.attr("name", name);
      return label(span(caption), control);
    }
  }

  /** After a post, it shows what was posted in place of {@code saved}. */
  public DivTag show(Visit visit, List<Map<String, String>> saved) {
    List<Map<String, String>> rows = visit.isPost() ? posted(visit) : saved;
    return div(
            each(rows.isEmpty() ? List.of(Map.<String, String>of()) : rows, this::row),
            template(row(Map.of())),
            button("Add a " + noun).withType("button").withClass("add-row"))
        .withClass("repeated");
  }

  private DomContent row(Map<String, String> texts) {
    return div(
            each(cells, cell -> cell.render(texts.getOrDefault(cell.name, ""))),
            button("×")
                .withType("button")
                .withClass("remove-row")
                .attr("aria-label", "Remove this " + noun))
        .withClass("repeated-row");
  }

  private List<Map<String, String>> posted(Visit visit) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (Cell cell : cells) {
      List<String> texts = visit.given().all(cell.name);
      for (int at = 0; at < texts.size(); at++) {
        if (at == rows.size()) {
          rows.add(new HashMap<>());
        }
        rows.get(at).put(cell.name, texts.get(at).replace("\r\n", "\n"));
      }
    }
    return rows;
  }

  /** The rows that were filled in. One that is half filled is refused, and never dropped. */
  public List<Map<String, String>> read(Visit visit) {
    List<Map<String, String>> rows = new ArrayList<>();
    Cell first = cells.get(0);
    for (Map<String, String> row : posted(visit)) {
      if (!cell(row, first.name).isBlank()) {
        rows.add(row);
      } else if (cells.stream()
          .anyMatch(cell -> cell.options.isEmpty() && !cell(row, cell.name).isBlank())) {
        throw Problem.invalid(
            "Give each %s its %s".formatted(noun, first.caption.toLowerCase(Locale.ROOT)));
      }
    }
    return rows;
  }

  public static String cell(Map<String, String> row, String name) {
    return row.getOrDefault(name, "");
  }
}
