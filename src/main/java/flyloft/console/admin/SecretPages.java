package flyloft.console.admin;

import static flyloft.access.Permission.SECRETS_READ;
import static flyloft.access.Permission.SECRETS_WRITE;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Editor;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The secrets that are redacted. A value only ever goes in. */
public final class SecretPages {
  private static final Url LIST = Url.of("/secrets");
  private static final Url SCRUB = Url.of("/secrets/scrub");

  private SecretPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/secrets", SECRETS_READ, SecretPages::list)
                    .inMenu(Page.Section.ADMINISTER, "Secrets"),
                Editor.panel(
                    "/secrets/preview",
                    SECRETS_WRITE,
                    visit -> counted(visit.submit("POST", Url.of("/secrets/preview")))),
                Editor.panel(
                    "/secrets/scrub/preview",
                    SECRETS_WRITE,
                    visit -> counted(visit.api().post(SCRUB, Map.of("preview", true))))),
            Page.form("/secrets/new", SECRETS_WRITE, SecretPages::blank, SecretPages::register),
            Page.form("/secrets/scrub", SECRETS_WRITE, SecretPages::scrubbing, SecretPages::scrub),
            Confirmation.page(
                "/secrets/{id}/remove", SECRETS_WRITE, SecretPages::removal, SecretPages::remove))
        .flatMap(List::stream)
        .toList();
  }

  private static View list(Visit visit) {
    boolean writer = visit.may(SECRETS_WRITE);
    Supplier<DomContent> table =
        () ->
            Table.paged("Secrets", visit, visit.page(visit.passing(LIST, "origin", "node")))
                .number("Id", "id")
                .styled("tight")
                .column("Label", "label")
                .styled("long")
                .column("Origin", "origin")
                .ago("Known since", "created_at")
                .minor()
                .actions(
                    secret ->
                        Ui.when(
                            writer,
                            () ->
                                Ui.danger(
                                    Url.of("/secrets/{}/remove", secret.path("id")), "Remove")))
                .orEmpty(
                    "No such secrets",
                    "Register a password or a key. Compiles also teach Flyloft each Sensitive value.");
    return View.of(
            "Secrets",
            Filters.of(
                    visit,
                    Field.select("origin", "Origin", List.of("registered", "imported", "learned"))
                        .orNone("Any"),
                    Field.text("node", "Used by the node"))
                .over(table))
        .about(
            text(
                "Each shows as [redacted] wherever people can read. Machines still get the real value."))
        .offering(
            Ui.when(
                writer,
                () ->
                    each(
                        Ui.button(SCRUB, "Scrub stored data"),
                        Ui.primary(Url.of("/secrets/new"), "Register a secret"))));
  }

  private static View blank(Visit visit) {
    Form form =
        Form.of(visit)
            .add(
                Field.text("label", "Label").hint("Anyone who may list secrets sees this."),
                Field.area("value", "The secret", 3)
                    .required()
                    .unechoed()
                    .hint("8 characters or more. It is encrypted, and can never be read back."),
                Field.check("later", "Leave stored data for a later scrub")
                    .hint(
                        "A scrub reads every catalog, fact and report, which takes long on a large site."));
    return Editor.view(
            "Register a secret", form.cancel(LIST).submit("Register"), counting("/secrets/preview"))
        .under("Secrets", LIST);
  }

  private static DomContent counting(String panel) {
    return Editor.onRequest(
        "What it would touch",
        "Reads all stored data, and changes nothing. The audit trail notes it.",
        "Count",
        Url.of(panel));
  }

  private static String inWords(JsonNode counts) {
    List<String> places =
        counts
            .propertyStream()
            .filter(it -> it.getValue().asLong() > 0)
            .map(it -> it.getKey().replace('_', ' ') + " " + Ui.count(it.getValue()))
            .toList();
    return places.isEmpty()
        ? "Nothing stored held it in the clear."
        : "Found in: " + String.join(", ", places) + ".";
  }

  private static DomContent counted(JsonNode counts) {
    boolean found = counts.valueStream().anyMatch(count -> count.asLong() > 0);
    return found
        ? Ui.alert(Tone.WARN, inWords(counts))
        : Ui.alert(Tone.GOOD, "Nothing that is stored would change.");
  }

  private static Reply register(Visit visit) {
    boolean scrubs = visit.text("later").isEmpty();
    JsonNode secret = visit.api().post(LIST, visit.body("POST", LIST).put("scrub", scrubs));
    return new Reply.Redirect(
        LIST,
        "It is redacted from now on. "
            + (scrubs ? inWords(secret.path("scrubbed")) : "Stored data is not scrubbed yet."));
  }

  private static View scrubbing(Visit visit) {
    DomContent effects =
        ul(
                li(
                    "Every registered secret is taken out of all stored catalogs, facts, history and reports. That cannot be undone."),
                li("Agents go on running, and still get the real values."),
                li(
                    "On a large site, use puppetserver flyloft secret scrub, as a browser may stop waiting."))
            .withClass("effects");
    return Editor.view(
            "Scrub stored data?",
            Form.of(visit).add(effects).cancel(LIST).destroy("Scrub"),
            counting("/secrets/scrub/preview"))
        .under("Secrets", LIST);
  }

  private static Reply scrub(Visit visit) {
    return new Reply.Redirect(
        LIST, "The scrub is done. " + inWords(visit.api().post(SCRUB, Map.of())));
  }

  private static Confirmation removal(Visit visit) {
    JsonNode secret = visit.api().get(Url.of("/secrets/{}", visit.name("id")));
    return Confirmation.of(
        "Stop redacting secret %s?".formatted(secret.path("id")),
        "Remove the secret",
        LIST,
        "Its label is “%s”.".formatted(secret.path("label").asText()),
        secret.path("origin").asText().equals("learned")
            ? "The next compile that uses it teaches it again."
            : "From now on it can show in new facts, catalogs, reports and logs.",
        "What was redacted stays so.");
  }

  private static Reply remove(Visit visit) {
    visit.api().delete(Url.of("/secrets/{}", visit.name("id")));
    return new Reply.Redirect(LIST, "The secret is removed.");
  }
}
