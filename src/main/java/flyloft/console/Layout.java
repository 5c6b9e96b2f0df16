package flyloft.console;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.img;
import static j2html.TagCreator.input;
import static j2html.TagCreator.li;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.script;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNull;

import flyloft.console.ui.Form;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Cookie;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.RawPath;
import flyloft.http.Request;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import j2html.tags.specialized.DivTag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What surrounds every view: the head, the menu and the heading. */
record Layout(List<Page> pages, Assets assets, String banner) {
  private static final String HTMX_CONFIG =
      """
      {"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false,
       "historyCacheSize": 0, "refreshOnHistoryMiss": true,
       "responseHandling": [{"code": "204", "swap": false}, {"code": "...", "swap": true}]}""";

  String page(Visit visit, View view, String notice) {
    if (visit.caller().user() == null) {
      return bare(visit.request(), view);
    }
    return document(
        visit.request(),
        view,
        body(
                a("Skip to the content").withHref("#content").withClass("skip"),
                header(brand(), button("Menu").attr("popovertarget", "menu")).withClass("bar"),
                sidebar(visit),
                content(view, notice))
            .withClass("shell")
            .attr("hx-headers", "{\"X-CSRF-Token\": \"" + visit.csrf() + "\"}"));
  }

  /** Without the menu, for someone unknown. */
  String bare(Request request, View view) {
    return document(request, view, body(header(brand()), content(view, "")).withClass("bare"));
  }

  private String document(Request request, View view, DomContent whole) {
    Stream<String> files =
        Stream.concat(
            Stream.of("console.css", "parts.css", "data.css", Assets.HTMX, "console.js"),
            view.assets().stream());
    return "<!DOCTYPE html>"
        + html(
                head(
                    meta().withCharset("utf-8"),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    meta().withName("htmx-config").withContent(HTMX_CONFIG),
                    title(view.title() + " · Flyloft"),
                    link().withRel("icon").withHref(assets.href("icon.svg")),
                    each(files.map(this::asset))),
                whole)
            .withLang("en")
            .withData("theme", Cookie.THEME.in(request).orElse("auto"))
            .render();
  }

  private DomContent asset(String name) {
    return name.endsWith(".css")
        ? link().withRel("stylesheet").withHref(assets.href(name))
        : script().withSrc(assets.href(name)).isDefer();
  }

  private DomContent brand() {
    return a(img().withSrc(assets.href("icon.svg")).withAlt(""), text("Flyloft"))
        .withHref(Url.of("/").href())
        .withClass("brand");
  }

  private DomContent content(View view, String notice) {
    List<DomContent> trail = new ArrayList<>();
    view.trail().forEach((label, url) -> trail.add(Ui.link(url, label)));
    return main(
            Ui.when(!banner.isEmpty(), () -> p(banner).withClass("banner")),
            div(
                    div(
                        Ui.when(
                            !trail.isEmpty(),
                            () -> nav().with(trail).withClass("trail").attr("aria-label", "Trail")),
                        h1(view.title()),
                        div().with(view.subtitle()).withClass("about")),
                    div().with(view.actions()).withClass("actions"))
                .withClass("heading"),
            div(Ui.when(!notice.isEmpty(), () -> Ui.alert(Tone.GOOD, notice))).withId("notices"))
        .with(view.content())
        .withId("content");
  }

  private DomContent sidebar(Visit visit) {
    DomContent search =
        form(input()
                .withType("search")
                .withName("search")
                .withId("find")
                .withPlaceholder("Find a node")
                .attr("aria-label", "Find a node")
                .attr("aria-keyshortcuts", "/"))
            .withAction(Url.of("/nodes").href())
            .attr("role", "search")
            .attr("aria-label", "Nodes");
    DomContent account =
        div(
                Ui.link(Url.of("/account"), requireNonNull(visit.caller().user())),
                button("Theme").withType("button").withId("theme"),
                Form.action(visit, Url.of("/sign-out"), "Sign out"))
            .withClass("account");
    return nav(brand(), Ui.when(visit.may(NODES_READ), () -> search), menu(visit), account)
        .withId("menu")
        .attr("popover", "auto")
        .attr("aria-label", "Menu");
  }

  private DomContent menu(Visit visit) {
    List<Page> shown =
        pages.stream()
            .filter(page -> page.menu() != null && visit.may(page.route().permission()))
            .toList();
    String here = visit.here().path();
    Optional<Page> current =
        shown.stream()
            .filter(page -> RawPath.isUnder(here, page.route().path()))
            .max(Comparator.comparing(page -> page.route().path().length()));
    Map<Page.Section, List<DomContent>> sections = new TreeMap<>();
    for (Page page : shown) {
      Page.MenuEntry entry = requireNonNull(page.menu());
      ATag link = Ui.link(Url.of(page.route().path()), entry.label());
      sections
          .computeIfAbsent(entry.section(), unused -> new ArrayList<>())
          .add(li(link.condAttr(current.equals(Optional.of(page)), "aria-current", "page")));
    }
    DivTag menu = div().withClass("sections");
    sections.forEach((part, links) -> menu.with(p(Ui.words(part.name())), ul().with(links)));
    return menu;
  }
}
