package flyloft.console.hiera;

import static flyloft.access.Permission.HIERA_MANAGE;
import static flyloft.access.Permission.HIERA_READ;
import static flyloft.access.Permission.HIERA_WRITE;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import flyloft.access.Permission;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Notation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.hiera.KeyAccess;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The table of Hiera's pages, and those that show keys and values. */
public final class HieraPages {
  static final Url KEYS = Url.of("/hiera");

  private static final int MOST_VALUES = 200;
  private static final int RECENT = 10;

  private HieraPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/hiera", HIERA_READ, HieraPages::keys)
                    .inMenu(Page.Section.CHANGE, "Hiera"),
                Page.get("/hiera/values", HIERA_READ, HieraPages::values),
                Page.get("/hiera/keys/{key}", HIERA_READ, HieraPages::key)),
            ValueForms.all(),
            KeyForms.all(),
            LevelPages.all(),
            HistoryPages.all())
        .flatMap(List::stream)
        .toList();
  }

  static View tabbed(Visit visit, DomContent... content) {
    Tabs tabs =
        new Tabs(visit)
            .add("Keys", KEYS)
            .add("Values", Url.of("/hiera/values"))
            .add("Levels", Url.of("/hiera/levels"))
            .add("History", Url.of("/hiera/history"));
    return Editor.styled(View.of("Hiera", tabs.done(), each(content)))
        .about(text("Data that is checked as it is written, and remembers who changed it."));
  }

  static Url ofKey(String key) {
    return Url.of("/hiera/keys/{}", key);
  }

  static DomContent link(JsonNode record) {
    String key = record.path("key").asText();
    return Ui.link(ofKey(key), key);
  }

  static boolean may(Visit visit, Permission permission, String key) {
    return KeyAccess.has(visit.caller(), permission, key);
  }

  /** Where to go after a write, with what the API said of it. */
  static Reply saved(JsonNode change, Url next) {
    return new Reply.Redirect(
        next,
        change.path("saved").asBoolean()
            ? "Saved as version %s. Nodes get it at their next run."
                .formatted(change.path("version"))
            : "Nothing was different, so nothing was saved.");
  }

  static Field message() {
    return Field.text("message", "Why").hint("For the history.").attr("spellcheck", "true");
  }

  private static DomContent setting(Visit visit, Url editor) {
    return Ui.when(visit.may(HIERA_WRITE), () -> Ui.primary(editor, "Set a value"));
  }

  private static View keys(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged(
                    "Keys",
                    visit,
                    visit.page(visit.passing(Url.of("/hiera/keys"), "search", "deprecated")))
                .column("Key", key -> Ui.row(link(key), marks(key)))
                .styled("long")
                .number("Levels", "values")
                .column("Model", "model")
                .minor()
                .column("Description", "description")
                .minor()
                .orEmpty(
                    "No such keys",
                    "Set a value, or bring in your files with: puppetserver flyloft hiera import hiera.yaml");
    return tabbed(
            visit,
            Filters.of(
                    visit,
                    Field.text("search", "Key"),
                    Field.check("deprecated", "Only deprecated keys"))
                .over(table))
        .offering(
            Ui.when(
                visit.may(HIERA_MANAGE),
                () -> Ui.button(Url.of("/hiera/declaration"), "Declare a key")),
            setting(visit, ValueForms.EDITOR));
  }

  private static DomContent marks(JsonNode key) {
    return each(
        Ui.when(key.path("sensitive").asBoolean(), () -> Ui.badge(Tone.INFO, "sensitive")),
        Ui.when(key.hasNonNull("deprecated"), () -> Ui.badge(Tone.WARN, "deprecated")));
  }

  private static View values(Visit visit) {
    Supplier<DomContent> table =
        () ->
            withValues(
                    visit,
                    Table.paged(
                            "Values",
                            visit,
                            visit.page(visit.passing(Url.of("/hiera/values"), "level", "key")))
                        .column("Key", HieraPages::link)
                        .styled("long"))
                .orEmpty(
                    "No such values", "Give a level's or a key's whole name, such as role/web.");
    return tabbed(
            visit,
            Filters.of(
                    visit,
                    Field.text("level", "Level").example("role/web"),
                    Field.text("key", "Key"))
                .over(table))
        .offering(setting(visit, ValueForms.EDITOR.with("level", visit.text("level"))));
  }

  private static Table withValues(Visit visit, Table table) {
    return table
        .column(
            "Level",
            value ->
                Ui.link(
                    Url.of("/hiera/values").with("level", value.path("level")),
                    value.path("level").asText()))
        .column(
            "Value",
            value ->
                value.path("sensitive").asBoolean()
                    ? Ui.muted("Hidden")
                    : Notation.shown(value.path("value")))
        .styled("long")
        .actions(
            value ->
                Ui.when(
                    may(visit, HIERA_WRITE, value.path("key").asText()),
                    () ->
                        Ui.button(
                            ValueForms.EDITOR
                                .with("key", value.path("key"))
                                .with("level", value.path("level")),
                            "Edit")));
  }

  // A removed key still has a history, which links here.
  private static View key(Visit visit) {
    String name = visit.name("key");
    Url history = Url.of("/hiera/history").with("key", name);
    List<JsonNode> recent = visit.api().first(RECENT, history);
    JsonNode key =
        recent.isEmpty()
            ? visit.api().get(ofKey(name))
            : visit.api().find(ofKey(name)).orElse(MissingNode.getInstance());
    Url all = Url.of("/hiera/values").with("key", name);
    List<JsonNode> values = LevelPages.asAsked(visit, visit.api().first(MOST_VALUES, all));
    boolean manager = may(visit, HIERA_MANAGE, name);
    DomContent levels =
        Ui.card(
            "Values, the highest level first",
            withValues(visit, Table.of("Values", values))
                .orEmpty("No level has a value", "A lookup finds nothing here until you set one."),
            Ui.when(
                key.path("values").asInt() > MOST_VALUES,
                () -> Ui.more(all, "All " + Ui.count(key.path("values")))));
    DomContent changes =
        Ui.card(
            "History",
            HistoryPages.columns(Table.of("History", recent), name).done(),
            Ui.more(history, "All changes"));
    return Editor.styled(
            View.of(
                name,
                Ui.when(
                    key.hasNonNull("deprecated"),
                    () -> Ui.alert(Tone.WARN, "Deprecated: " + key.path("deprecated").asText())),
                levels,
                Ui.columns(declaration(key, name, manager), model(visit, name, manager)),
                changes))
        .under("Hiera", KEYS)
        .about(
            marks(key),
            Ui.when(
                !key.path("description").asText().isEmpty(),
                () -> span(key.path("description").asText())))
        .offering(
            Ui.when(
                manager && !key.isMissingNode(),
                () -> Ui.danger(Url.of("/hiera/keys/{}/remove", name), "Remove")),
            Ui.when(
                may(visit, HIERA_WRITE, name),
                () -> setting(visit, ValueForms.EDITOR.with("key", name))));
  }

  private static DomContent declaration(JsonNode key, String name, boolean manager) {
    JsonNode options = key.path("options");
    return Ui.card(
        "Lookups",
        new Properties()
            .add(
                "Merge",
                options.has("merge")
                    ? Ui.value(options.path("merge"))
                    : Ui.muted("As the lookup asks"))
            .add("Converted to", options.path("convert_to"))
            .add(
                "Sensitive",
                key.path("sensitive").asBoolean() ? "Yes: encrypted, and never shown" : "No")
            .done(),
        Ui.when(
            manager,
            () -> Ui.more(Url.of("/hiera/declaration").with("key", name), "Edit the key")));
  }

  private static DomContent model(Visit visit, String name, boolean manager) {
    return Ui.card(
        "Model",
        KeyForms.shownModel(visit, name)
            .orElse(
                p("None, so any value is taken. A model refuses a wrong one as it is typed.")
                    .withClass("muted")),
        Ui.when(manager, () -> Ui.more(Url.of("/hiera/keys/{}/model", name), "Edit the model")));
  }
}
