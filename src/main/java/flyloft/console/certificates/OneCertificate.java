package flyloft.console.certificates;

import static flyloft.access.Permission.AUDIT_READ;
import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.CERTIFICATES_WRITE;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Copyable;
import flyloft.console.editors.Editor;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A certificate or a request, and what can be done to it. */
final class OneCertificate {
  private OneCertificate() {}

  static List<Page> all() {
    String path = "/certificates/{name}";
    return Stream.of(
            List.of(
                Page.get(path, CERTIFICATES_READ, OneCertificate::show),
                Page.post(
                    path,
                    CERTIFICATES_WRITE,
                    Page.orAgain(OneCertificate::sign, OneCertificate::show))),
            Confirmation.page(
                path + "/reject",
                CERTIFICATES_WRITE,
                OneCertificate::rejection,
                OneCertificate::reject),
            Confirmation.page(
                path + "/revoke",
                CERTIFICATES_WRITE,
                OneCertificate::revocation,
                OneCertificate::revoke),
            Confirmation.page(
                path + "/clean",
                CERTIFICATES_WRITE,
                OneCertificate::cleaning,
                OneCertificate::clean))
        .flatMap(List::stream)
        .toList();
  }

  private static Url bare(Visit visit, String tail) {
    return Url.of("/certificates/{}" + tail, visit.name("name"));
  }

  private static Url own(Visit visit, String tail) {
    return bare(visit, tail).with("space", visit.text("space"));
  }

  private static Url list(Visit visit) {
    return CertificatePages.LIST.with("space", visit.text("space"));
  }

  private static View show(Visit visit) {
    JsonNode found = visit.api().get(own(visit, "").with("request", visit.text("request")));
    String name = visit.name("name");
    String state = found.path("state").asText();
    boolean request = state.equals("requested");
    boolean writer = visit.may(CERTIFICATES_WRITE);
    Properties facts =
        new Properties().add("Fingerprint", code(found.path("fingerprint").asText()));
    if (!request) {
      facts
          .add("Serial", code(found.path("serial").asText()))
          .add("Issuer", found.path("issuer"))
          .add("Valid from", Times.exact(found.path("starts_at")))
          .add("Valid until", Times.exact(found.path("expires_at")));
    }
    facts.add("Alt names", Ui.text(found.path("alt_names"))).add("Space", found.path("space"));
    found
        .path("extensions")
        .forEachEntry((extension, value) -> facts.add(extension, Ui.value(value)));
    DomContent pem =
        Ui.when(
            found.hasNonNull("pem"),
            () -> details(summary("As PEM"), Copyable.block(found.path("pem").asText())));
    return Editor.styled(
            View.of(
                name,
                Ui.columns(
                    Ui.card(request ? "The request" : "The certificate", facts.done(), pem),
                    Ui.when(request && writer, () -> signing(visit, found)))))
        .under("Certificates", list(visit))
        .about(
            CertificatePages.state(found),
            Ui.when(
                visit.api().find(Url.of("/nodes/{}", name)).isPresent(),
                () -> Ui.link(Url.of("/nodes/{}", name), "The node")),
            Ui.when(
                visit.may(AUDIT_READ),
                () -> Ui.link(Url.of("/audit").with("object", name), "Audit trail")))
        .offering(
            Ui.when(writer && request, () -> Ui.danger(own(visit, "/reject"), "Reject")),
            Ui.when(
                writer && state.equals("signed"), () -> Ui.danger(own(visit, "/revoke"), "Revoke")),
            Ui.when(writer && !request, () -> Ui.danger(own(visit, "/clean"), "Free the name")));
  }

  private static DomContent signing(Visit visit, JsonNode request) {
    Form form =
        Form.of(visit)
            .hidden("fingerprint", request.path("fingerprint").asText())
            .hidden("space", visit.text("space"))
            .add(
                p(
                    text(
                        "Whoever made this request becomes this node. Compare the fingerprint with what "),
                    code("puppet agent --fingerprint"),
                    text(" prints there.")))
            .add(Field.text("ttl", "Lifetime").example("90d").hint("Empty is the CA's usual one."));
    return Ui.card("Sign it", form.submit("Sign"));
  }

  private static Reply sign(Visit visit) {
    visit.submit("POST", bare(visit, "/sign"));
    return new Reply.Redirect(
        own(visit, ""), "Signed. The node fetches its certificate when it next asks.");
  }

  private static Confirmation rejection(Visit visit) {
    return Confirmation.of(
        "Reject the request of " + visit.name("name") + "?",
        "Reject",
        own(visit, "").with("request", true),
        "The request is removed, and nothing else.",
        "The node can send another.");
  }

  private static Reply reject(Visit visit) {
    visit.api().delete(own(visit, "/request"));
    return new Reply.Redirect(
        list(visit), "The request of " + visit.name("name") + " is rejected.");
  }

  private static Confirmation revocation(Visit visit) {
    return Confirmation.of(
        "Revoke " + visit.name("name") + "?",
        "Revoke",
        own(visit, ""),
        "Every live certificate of this name is revoked, renewed ones too.",
        "Every server refuses it within seconds, so its Puppet runs and jobs fail.",
        "The name stays taken, and the node's data stays.");
  }

  private static Reply revoke(Visit visit) {
    Url endpoint = bare(visit, "/revoke");
    visit
        .api()
        .post(
            endpoint,
            visit.text("space").isEmpty() ? Map.of() : Map.of("space", visit.text("space")));
    return new Reply.Redirect(own(visit, ""), "The certificate is revoked.");
  }

  private static Confirmation cleaning(Visit visit) {
    return Confirmation.of(
        "Free the name " + visit.name("name") + "?",
        "Revoke and remove",
        own(visit, ""),
        "Every live certificate of this name is revoked, so its Puppet runs and jobs fail.",
        "Its certificate and any request are removed, so that a new machine can enrol under the name.",
        "The node's data stays.");
  }

  private static Reply clean(Visit visit) {
    visit.api().delete(own(visit, ""));
    return new Reply.Redirect(list(visit), "The name " + visit.name("name") + " is free.");
  }
}
