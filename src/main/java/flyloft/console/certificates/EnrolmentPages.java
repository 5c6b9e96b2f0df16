package flyloft.console.certificates;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.ENROLMENT_WRITE;
import static j2html.TagCreator.code;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.console.editors.Copyable;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Repeated;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tokens and registered names, by which a request is signed at once. */
final class EnrolmentPages {
  private static final Url TOKENS = Url.of("/enrolment");
  private static final Url NAMES = Url.of("/enrolment/names");
  private static final Url TOKENS_API = Url.of("/enrolment-tokens");
  private static final Url NAMES_API = Url.of("/registrations");
  private static final Repeated EXTENSIONS =
      new Repeated(
          "certificate extension",
          List.of(
              Repeated.Cell.line("extension", "Extension", "pp_role").attr("list", "extensions"),
              Repeated.Cell.line("extension-value", "Value", "web")));

  private EnrolmentPages() {}

  static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/enrolment", ENROLMENT_WRITE, EnrolmentPages::tokens)
                    .inMenu(Page.Section.OPERATE, "Enrolment"),
                Page.get("/enrolment/names", ENROLMENT_WRITE, EnrolmentPages::names)),
            Page.form(
                "/enrolment/tokens/new",
                ENROLMENT_WRITE,
                EnrolmentPages::tokenForm,
                EnrolmentPages::makeToken),
            Confirmation.page(
                "/enrolment/tokens/{id}/withdraw",
                ENROLMENT_WRITE,
                EnrolmentPages::tokenWithdrawal,
                EnrolmentPages::withdrawToken),
            Page.form(
                "/enrolment/names/new",
                ENROLMENT_WRITE,
                EnrolmentPages::namesForm,
                EnrolmentPages::register),
            Confirmation.page(
                "/enrolment/names/{name}/withdraw",
                ENROLMENT_WRITE,
                EnrolmentPages::nameWithdrawal,
                EnrolmentPages::withdrawName))
        .flatMap(List::stream)
        .toList();
  }

  private static View tabbed(Visit visit, DomContent content) {
    return View.of(
            "Enrolment",
            new Tabs(visit).add("Tokens", TOKENS).add("Registered names", NAMES).done(),
            content)
        .about(text("A request with a token, or for a registered name, is signed at once."));
  }

  private static View tokens(Visit visit) {
    return tabbed(
            visit,
            Table.paged("Tokens", visit, visit.page(TOKENS_API))
                .column("For the names", token -> code(token.path("certname").asText()))
                .styled("long")
                .number("Uses left", "uses")
                .ago("Expires", "expires_at")
                .minor()
                .column(
                    "Extensions",
                    token ->
                        Ui.text(
                            TextNode.valueOf(
                                token
                                    .path("extensions")
                                    .propertyStream()
                                    .map(it -> it.getKey() + " = " + it.getValue().asText())
                                    .collect(Collectors.joining(", ")))))
                .minor()
                .column("Space", "space")
                .minor()
                .column("Id", token -> code(token.path("id").asText()))
                .minor()
                .actions(
                    token ->
                        Ui.danger(
                            Url.of("/enrolment/tokens/{}/withdraw", token.path("id")), "Withdraw"))
                .orEmpty(
                    "No token can be used",
                    "Make one for the machines that you are about to build."))
        .offering(Ui.primary(Url.of("/enrolment/tokens/new"), "Make a token"));
  }

  // Listing the spaces takes a permission that an enroller may lack.
  private static Field[] space(Visit visit) {
    return visit.may(CERTIFICATES_READ)
        ? CertificatePages.space(visit).toArray(Field[]::new)
        : new Field[] {Field.text("space", "Space").hint("Empty is the agents' own.")};
  }

  private static View tokenForm(Visit visit) {
    Form form = Form.of(visit);
    form.add(
            Field.text("certname", "For the names")
                .required()
                .example("web*.example.com")
                .hint(
                    "* matches any characters, dots too. Whoever holds the token can get a certificate for any such name that is free."))
        .add(
            Editor.abreast(
                form,
                Field.text("uses", "Certificates")
                    .attr("type", "number")
                    .attr("min", "1")
                    .value("1"),
                Field.text("ttl", "Good for").value("24h")))
        .add(space(visit))
        .add(h2("What its certificates get"))
        .add(EXTENSIONS.show(visit, List.of()))
        .add(
            Suggestions.of(
                "extensions",
                Stream.of(
                    "pp_role",
                    "pp_environment",
                    "pp_department",
                    "pp_datacenter",
                    "pp_application")));
    return Editor.styled(
            View.of("Make an enrolment token", form.cancel(TOKENS).submit("Make the token")))
        .under("Enrolment", TOKENS);
  }

  private static Reply makeToken(Visit visit) {
    ObjectNode body = visit.body("POST", TOKENS_API);
    ObjectNode extensions = body.putObject("extensions");
    EXTENSIONS
        .read(visit)
        .forEach(
            row ->
                extensions.put(
                    Repeated.cell(row, "extension").strip(),
                    Repeated.cell(row, "extension-value").strip()));
    String secret = visit.api().post(TOKENS_API, body).path("secret").asText();
    return Copyable.secret(
            "The new enrolment token",
            secret,
            TOKENS,
            p("Put this in the node's csr_attributes.yaml before its first run."),
            Copyable.block("custom_attributes:\n  challengePassword: " + secret + "\n"))
        .under("Enrolment", TOKENS);
  }

  private static Confirmation tokenWithdrawal(Visit visit) {
    return Confirmation.of(
        "Withdraw the token " + visit.name("id") + "?",
        "Withdraw",
        TOKENS,
        "A node that has it and has not enrolled will wait to be signed.",
        "The certificates that it gave stay good.");
  }

  private static Reply withdrawToken(Visit visit) {
    visit.api().delete(Url.of("/enrolment-tokens/{}", visit.name("id")));
    return new Reply.Redirect(TOKENS, "The token is withdrawn.");
  }

  private static View names(Visit visit) {
    return tabbed(
            visit,
            Table.paged("Registered names", visit, visit.page(NAMES_API))
                .column("Certname", "name")
                .styled("long")
                .ago("Expires", "expires_at")
                .column("Space", "space")
                .minor()
                .actions(
                    it ->
                        Ui.danger(
                            Url.of("/enrolment/names/{}/withdraw", it.path("name"))
                                .with("space", it.path("space")),
                            "Withdraw"))
                .orEmpty(
                    "No name is waiting to enrol",
                    "Register the names of machines that cannot be given a token."))
        .offering(Ui.primary(Url.of("/enrolment/names/new"), "Register names"));
  }

  private static View namesForm(Visit visit) {
    Form form =
        Form.of(visit)
            .add(
                Field.area("names", "Certnames", 5)
                    .required()
                    .hint("The first request for each is signed, whoever sends it."),
                Field.text("ttl", "Good for").value("7d"))
            .add(space(visit));
    return View.of("Register names", form.cancel(NAMES).submit("Register"))
        .under("Enrolment", TOKENS);
  }

  private static Reply register(Visit visit) {
    List<String> names = Names.typed(visit, "names");
    visit
        .api()
        .post(
            NAMES_API, visit.body("POST", NAMES_API).set("names", Json.MAPPER.valueToTree(names)));
    return new Reply.Redirect(NAMES, "Registered " + Names.some(names) + ".");
  }

  private static Confirmation nameWithdrawal(Visit visit) {
    return Confirmation.of(
        "Withdraw " + visit.name("name") + "?",
        "Withdraw",
        NAMES,
        "A request for this name will wait to be signed.");
  }

  private static Reply withdrawName(Visit visit) {
    visit
        .api()
        .delete(Url.of("/registrations/{}", visit.name("name")).with("space", visit.text("space")));
    return new Reply.Redirect(NAMES, "The registration is withdrawn.");
  }
}
