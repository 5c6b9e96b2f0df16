package flyloft.console.editors;

import static j2html.TagCreator.button;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.fieldset;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;

import flyloft.access.Permission;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A form, with panels beside it that say what saving it would do. */
public final class Editor {
  private Editor() {}

  public static View view(String title, DomContent form, DomContent... panels) {
    return styled(View.of(title, div(form, Ui.stack(panels)).withClass("editor")));
  }

  /** For any page with a part from this package. */
  public static View styled(View view) {
    return view.using("editors.css").using("editors.js");
  }

  /** A card that posts the form to a {@link #panel} as one types, and shows the answer. */
  public static DomContent following(String heading, Url panel) {
    return Ui.card(
        heading,
        div(Ui.muted("Checking…"))
            .withClass("stack following")
            .attr("aria-live", "polite")
            .attr("hx-post", panel.href())
            .attr("hx-include", ".form")
            .attr("hx-trigger", "load, input from:.form delay:300ms")
            .attr("hx-sync", "this:replace"));
  }

  /** A card that posts the form to a {@link #panel} only when asked, as that is costly. */
  public static DomContent onRequest(String heading, String purpose, String verb, Url panel) {
    return Ui.card(
        heading,
        p(purpose).withClass("hint"),
        Ui.row(
            button(verb)
                .withType("button")
                .attr("hx-post", panel.href())
                .attr("hx-include", ".form")
                .attr("hx-target", "next .requested")
                .attr("hx-sync", "this:drop")),
        div().withClass("stack requested").attr("aria-live", "polite"));
  }

  /** It saves nothing of the form. */
  public static Page panel(String path, Permission permission, Function<Visit, DomContent> answer) {
    return Page.post(
        path, permission, visit -> new Reply.Fragment(orRefusal(() -> answer.apply(visit))));
  }

  /** Of a trial, where any refusal is the answer that was asked for. */
  public static DomContent orRefusal(Supplier<DomContent> trial) {
    try {
      return trial.get();
    } catch (Problem refusal) {
      if (refusal.status() >= 500) {
        throw refusal;
      }
      return Ui.alert(Tone.BAD, refusal.getMessage());
    }
  }

  /** Fields side by side, where there is room. */
  public static DomContent abreast(Form form, Field... fields) {
    return div(each(Stream.of(fields).map(form::part))).withClass("abreast");
  }

  /** Shown, and posted, only while the field {@code name} has one of these values. */
  public static DomContent onlyIf(String name, List<String> values, DomContent... parts) {
    return fieldset(parts)
        .withClass("part")
        .withData("if", name)
        .withData("is", String.join(" ", values));
  }

  /** Fields that few people need. They are folded away unless one is in use. */
  public static DomContent folded(String heading, boolean open, DomContent... parts) {
    return details(summary(heading), div(parts).withClass("part")).withCondOpen(open);
  }
}
