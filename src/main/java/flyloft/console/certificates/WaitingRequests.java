package flyloft.console.certificates;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.CERTIFICATES_WRITE;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Names;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;

/** The requests that wait, with all that each asks for, to be signed together. */
final class WaitingRequests {
  private static final String CHOSEN = "chosen";

  private WaitingRequests() {}

  static List<Page> all() {
    return List.of(
        Page.get("/certificates/-/waiting", CERTIFICATES_READ, WaitingRequests::show),
        Page.post(
            "/certificates/-/waiting",
            CERTIFICATES_WRITE,
            Page.orAgain(WaitingRequests::sign, WaitingRequests::show)));
  }

  private static View show(Visit visit) {
    return CertificatePages.tabbed(
        visit,
        CertificatePages.filtered(visit, () -> requests(visit), Field.text("search", "Name")));
  }

  private static Url inSpace(Visit visit, Url url) {
    return url.with("space", visit.text("space"));
  }

  private static DomContent requests(Visit visit) {
    ObjectNode page =
        (ObjectNode)
            visit.page(
                inSpace(visit, CertificatePages.LIST)
                    .with("search", visit.text("search"))
                    .with("state", "requested"));
    List<JsonNode> details =
        page.path("items")
            .valueStream()
            .flatMap(
                it ->
                    visit
                        .api()
                        .find(
                            inSpace(visit, Url.of("/certificates/{}", it.path("name")))
                                .with("request", true))
                        .stream())
            .toList();
    page.putArray("items").addAll(details);
    boolean signer = visit.may(CERTIFICATES_WRITE) && !details.isEmpty();
    Table table = Table.paged("Requests", visit, page);
    if (signer) {
      table
          .column(
              input().withType("checkbox").withClass("choose-all").attr("aria-label", "Choose all"),
              WaitingRequests::box)
          .styled("tight");
    }
    DomContent list =
        table
            .column("Name", it -> CertificatePages.link(visit, it))
            .column("Also asks for", WaitingRequests::extras)
            .styled("long")
            .column("Fingerprint", it -> code(it.path("fingerprint").asText()))
            .styled("long minor")
            .orEmpty(
                "No request is waiting",
                "Run a new node's Puppet agent, and its request shows here unless it is signed at once.");
    return signer
        ? Form.of(visit).add(list).submit("Sign the chosen requests").withClass("stack")
        : list;
  }

  // With the fingerprint, only the request that was shown is signed.
  private static DomContent box(JsonNode request) {
    String name = request.path("name").asText();
    return input()
        .withType("checkbox")
        .withName(CHOSEN)
        .withValue(request.path("fingerprint").asText() + " " + name)
        .attr("aria-label", "Sign " + name);
  }

  private static DomContent extras(JsonNode request) {
    List<String> extras = new ArrayList<>(Names.in(request.path("alt_names")));
    extras.remove("DNS:" + request.path("name").asText());
    request
        .path("extensions")
        .forEachEntry((name, value) -> extras.add(name + " = " + value.asText()));
    return extras.isEmpty() ? Ui.muted("Nothing") : each(extras, extra -> div(code(extra)));
  }

  private static Reply sign(Visit visit) {
    List<String> signed = new ArrayList<>();
    for (String chosen : visit.all(CHOSEN)) {
      int space = chosen.indexOf(' ');
      String name = chosen.substring(space + 1);
      ObjectNode body =
          Json.MAPPER
              .createObjectNode()
              .put("fingerprint", chosen.substring(0, Math.max(0, space)));
      try {
        visit
            .api()
            .post(
                Url.of("/certificates/{}/sign", name),
                body.put("space", visit.text("space").isEmpty() ? null : visit.text("space")));
      } catch (Problem refusal) {
        throw new Problem(
            refusal.status(),
            "Signed %s, and stopped at %s: %s"
                .formatted(Ui.count(signed.size(), "request"), name, refusal.getMessage()));
      }
      signed.add(name);
    }
    if (signed.isEmpty()) {
      throw Problem.invalid("Choose the requests to sign");
    }
    return new Reply.Redirect(visit.here().without("cursor"), "Signed " + Names.some(signed) + ".");
  }
}
