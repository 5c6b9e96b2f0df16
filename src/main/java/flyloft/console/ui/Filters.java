package flyloft.console.ui;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;

import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Fields above a list. They live in the address, and the list follows as one types. */
public final class Filters {
  private final Visit visit;
  private final List<DomContent> parts = new ArrayList<>();

  private Filters(Visit visit) {
    this.visit = visit;
  }

  public static Filters of(Visit visit, Field... fields) {
    Filters filters = new Filters(visit);
    for (Field field : fields) {
      List<String> given = visit.all(field.name());
      filters.parts.add((given.isEmpty() ? field : field.values(given)).render(""));
    }
    return filters;
  }

  /** Parameters that have no field, and outlast a change of the others. */
  public Filters keeping(String... names) {
    for (String name : names) {
      visit.all(name).forEach(value -> parts.add(Form.hiddenInput(name, value)));
    }
    return this;
  }

  /** If the API refuses a filter, its reason stands in place of the results. */
  public DomContent over(Supplier<DomContent> results) {
    String path = visit.here().withoutParameters().href();
    return each(
        form()
            .with(parts)
            .with(button("Apply").withClass("unseen").withTabindex(-1))
            .withAction(path)
            .withClass("filters")
            .attr("hx-get", path)
            .attr("hx-trigger", "input delay:300ms, submit")
            .attr("hx-sync", "this:replace")
            .attr("hx-select", "#results")
            .attr("hx-target", "#results")
            .attr("hx-swap", "outerHTML")
            .attr("hx-replace-url", "true"),
        div(orRefusal(results)).withId("results").withClass("stack"));
  }

  /** For any part of a page that depends on what was typed. */
  public static DomContent orRefusal(Supplier<DomContent> content) {
    try {
      return content.get();
    } catch (Problem refusal) {
      if (refusal.status() != 400 && refusal.status() != 422) {
        throw refusal;
      }
      return Ui.alert(Tone.BAD, refusal.getMessage());
    }
  }
}
