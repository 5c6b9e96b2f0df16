package flyloft.console.editors;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;

import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import j2html.tags.DomContent;

/** Text that is meant for another place. */
public final class Copyable {
  private Copyable() {}

  public static DomContent block(String text) {
    return div(Ui.block(text), button("Copy").withType("button").withClass("copy"))
        .withClass("copyable");
  }

  /**
   * The page that shows a new token. It answers the post itself, so no address holds the secret.
   */
  public static View secret(String title, String secret, Url next, DomContent... use) {
    return Editor.styled(
        View.of(
            title,
            Ui.alert(
                Tone.WARN, "Copy it now. Only its digest is stored, so it cannot be shown again."),
            Ui.card("The token", block(secret)),
            Ui.card("Using it", use),
            Ui.row(Ui.primary(next, "Done"))));
  }
}
