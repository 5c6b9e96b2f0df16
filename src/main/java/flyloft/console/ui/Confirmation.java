package flyloft.console.ui;

import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import flyloft.access.Permission;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The page that comes before a destructive action.
 *
 * @param question its title, such as "Delete web1?"
 * @param effects each thing that the action will touch
 * @param verb the button's label
 */
public record Confirmation(String question, List<DomContent> effects, String verb, Url back) {
  public static Confirmation of(String question, String verb, Url back, String... effects) {
    return new Confirmation(
        question, Stream.of(effects).<DomContent>map(effect -> text(effect)).toList(), verb, back);
  }

  public static List<Page> page(
      String path,
      Permission permission,
      Function<Visit, Confirmation> ask,
      Function<Visit, Reply> act) {
    return Page.form(path, permission, visit -> ask.apply(visit).view(visit), act);
  }

  private View view(Visit visit) {
    return View.of(
        question,
        Form.of(visit)
            .add(ul(each(effects, effect -> li(effect))).withClass("effects"))
            .cancel(back)
            .destroy(verb));
  }
}
