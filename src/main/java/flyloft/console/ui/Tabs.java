package flyloft.console.ui;

import static j2html.TagCreator.nav;

import flyloft.access.Permission;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Links to the views of one thing. Each is a page with its own address. */
public final class Tabs {
  private final Visit visit;
  private final Map<String, Url> tabs = new LinkedHashMap<>();

  public Tabs(Visit visit) {
    this.visit = visit;
  }

  public Tabs add(String label, Url url) {
    tabs.put(label, url);
    return this;
  }

  /** Only for someone who has the permission. */
  public Tabs add(String label, Url url, Permission permission) {
    return visit.may(permission) ? add(label, url) : this;
  }

  /** Marks the tab that has the most in common with the visit's address. */
  public DomContent done() {
    Url here = visit.here();
    Optional<Url> current =
        tabs.values().stream()
            .filter(url -> Collections.indexOfSubList(here.segments(), url.segments()) == 0)
            .filter(url -> here.parameters().containsAll(url.parameters()))
            .max(Comparator.comparing(url -> url.href().length()));
    List<DomContent> links = new ArrayList<>();
    tabs.forEach(
        (name, url) ->
            links.add(
                Ui.link(url, name)
                    .condAttr(current.equals(Optional.of(url)), "aria-current", "page")));
    return nav().with(links).withClass("tabs").attr("aria-label", "Views");
  }
}
