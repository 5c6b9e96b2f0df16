package flyloft.console.ui;

import static j2html.TagCreator.dd;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import j2html.tags.DomContent;
import j2html.tags.specialized.DlTag;

/** Labels, each with its value. */
public final class Properties {
  private final DlTag list = dl().withClass("properties");

  public Properties add(String label, DomContent value) {
    list.with(dt(label), dd(value));
    return this;
  }

  public Properties add(String label, String value) {
    return add(label, text(value));
  }

  /** Left out if the API gave nothing. */
  public Properties add(String label, JsonNode value) {
    boolean nothing = value.isArray() ? value.isEmpty() : Ui.plain(value).isEmpty();
    return nothing ? this : add(label, Ui.text(value));
  }

  public DomContent done() {
    return list;
  }
}
