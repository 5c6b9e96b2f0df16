package flyloft.console.ui;

import static j2html.TagCreator.div;
import static j2html.TagCreator.fieldset;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.legend;
import static j2html.TagCreator.option;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.textarea;
import static java.util.Objects.requireNonNull;

import j2html.TagCreator;
import j2html.tags.DomContent;
import j2html.tags.Tag;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.SelectTag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One control of a {@link Form} or of {@link Filters}, with its label. */
public final class Field {
  private enum Kind {
    INPUT,
    AREA,
    SELECT,
    CHECKS
  }

  private final Kind kind;
  private final String name;
  private final String caption;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private List<String> values = List.of();
  private String hint = "";
  private boolean secret;

  private Field(Kind kind, String name, String caption, Map<String, String> options) {
    this.kind = kind;
    this.name = name;
    this.caption = caption;
    this.options.putAll(options);
    attributes.put("id", "field-" + name);
  }

  public static Field text(String name, String label) {
    return new Field(Kind.INPUT, name, label, Map.of())
        .attr("type", "text")
        .attr("autocomplete", "off")
        .attr("autocapitalize", "none")
        .attr("spellcheck", "false");
  }

  public static Field password(String name, String label) {
    return text(name, label)
        .attr("type", "password")
        .attr("autocomplete", "new-password")
        .unechoed();
  }

  /** For code or data. */
  public static Field area(String name, String label, int rows) {
    return new Field(Kind.AREA, name, label, Map.of())
        .attr("rows", "" + rows)
        .attr("spellcheck", "false");
  }

  /** {@code options} has each value's label, in order. */
  public static Field select(String name, String label, Map<String, String> options) {
    return new Field(Kind.SELECT, name, label, options);
  }

  public static Field select(String name, String label, List<String> options) {
    return select(name, label, labelled(options));
  }

  /** Any number of the options. */
  public static Field checks(String name, String label, List<String> options) {
    return new Field(Kind.CHECKS, name, label, labelled(options));
  }

  /** It posts {@code true}, or nothing. */
  public static Field check(String name, String label) {
    return new Field(Kind.CHECKS, name, "", Map.of("true", label));
  }

  private static Map<String, String> labelled(List<String> options) {
    Map<String, String> labelled = new LinkedHashMap<>();
    options.forEach(each -> labelled.put(each, each));
    return labelled;
  }

  /** Puts an option that chooses nothing before the others. */
  public Field orNone(String label) {
    Map<String, String> others = new LinkedHashMap<>(options);
    options.clear();
    options.put("", label);
    options.putAll(others);
    return this;
  }

  /** What it holds at first. */
  public Field value(String value) {
    return values(List.of(value));
  }

  public Field values(List<String> chosen) {
    values = chosen;
    return this;
  }

  public Field hint(String words) {
    hint = words;
    return this;
  }

  public Field example(String words) {
    return attr("placeholder", words);
  }

  /** What was typed is never sent back. */
  public Field unechoed() {
    secret = true;
    return attr("autocomplete", attributes.getOrDefault("autocomplete", "off"));
  }

  public Field required() {
    return attr("required", "");
  }

  /** Any other attribute of the control, such as htmx's. */
  public Field attr(String attribute, String value) {
    attributes.put(attribute, value);
    return this;
  }

  String name() {
    return name;
  }

  boolean isSecret() {
    return secret;
  }

  /** {@code error} is empty unless the field was refused. */
  public DomContent render(String error) {
    String id = requireNonNull(attributes.get("id"));
    DomContent notes =
        Ui.when(
            !(error + hint).isEmpty(),
            () ->
                div(
                        Ui.when(
                            !error.isEmpty(),
                            () -> p(error).withClass("error").attr("role", "alert")),
                        Ui.when(!hint.isEmpty(), () -> p(hint).withClass("hint")))
                    .withId(id + "-notes"));
    if (kind == Kind.CHECKS) {
      return fieldset(Ui.when(!caption.isEmpty(), () -> legend(caption)), boxes(), notes)
          .withClass("field");
    }
    Tag<?> control = control();
    attributes.forEach(control::attr);
    control.attr("name", name);
    control.condAttr(!(error + hint).isEmpty(), "aria-describedby", id + "-notes");
    control.condAttr(!error.isEmpty(), "aria-invalid", "true");
    return div(label(caption).withFor(id), control, notes).withClass("field");
  }

  private Tag<?> control() {
    String value = values.isEmpty() ? "" : values.get(0);
    if (kind == Kind.INPUT) {
      return input().withValue(value);
    } else if (kind == Kind.AREA) {
      // A browser drops the first line break.
      return textarea("\n" + value);
    }
    // A value from a link is kept, though it is not on offer.
    if (!value.isEmpty()) {
      options.putIfAbsent(value, value);
    }
    SelectTag select = TagCreator.select();
    options.forEach(
        (key, words) ->
            select.with(option(words).withValue(key).withCondSelected(key.equals(value))));
    return select;
  }

  private DomContent boxes() {
    DivTag boxes = div().withClass("checks");
    options.forEach(
        (key, words) ->
            boxes.with(
                label(
                    input()
                        .withType("checkbox")
                        .withName(name)
                        .withValue(key)
                        .withCondChecked(values.contains(key)),
                    span(words))));
    return boxes;
  }
}
