package flyloft.console.certificates;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static j2html.TagCreator.each;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import flyloft.ca.authority.Space;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The table of the CA's pages, and its lists. */
public final class CertificatePages {
  static final Url LIST = Url.of("/certificates");
  static final Url WAITING = Url.of("/certificates/-/waiting");

  private static final Duration SOON = Duration.ofDays(90);

  private CertificatePages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/certificates", CERTIFICATES_READ, CertificatePages::list)
                    .inMenu(Page.Section.OPERATE, "Certificates"),
                Page.get(
                    "/certificates/-/authorities",
                    CERTIFICATES_READ,
                    CertificatePages::authorities)),
            WaitingRequests.all(),
            OneCertificate.all(),
            EnrolmentPages.all())
        .flatMap(List::stream)
        .toList();
  }

  static View tabbed(Visit visit, DomContent... content) {
    Tabs tabs =
        new Tabs(visit)
            .add("All", visit.passing(LIST, "space"))
            .add("Waiting", visit.passing(WAITING, "space"))
            .add("Authorities", Url.of("/certificates/-/authorities"));
    return Editor.styled(View.of("Certificates", tabs.done(), each(content)));
  }

  /** A choice of space, if there is another than the agents'. */
  static Stream<Field> space(Visit visit) {
    List<String> others =
        Suggestions.from(visit, Url.of("/ca-spaces"), "name")
            .filter(name -> !name.equals(Space.AGENTS))
            .toList();
    return others.isEmpty()
        ? Stream.empty()
        : Stream.of(Field.select("space", "Space", others).orNone(Space.AGENTS));
  }

  /** Someone whose grants are all for another space can still choose it. */
  static DomContent filtered(Visit visit, Supplier<DomContent> list, Field... fields) {
    return Filters.of(visit, Stream.concat(Stream.of(fields), space(visit)).toArray(Field[]::new))
        .over(() -> Editor.orRefusal(list));
  }

  static DomContent link(Visit visit, JsonNode certificate) {
    boolean request = certificate.path("state").asText().equals("requested");
    return Ui.link(
        Url.of("/certificates/{}", certificate.path("name"))
            .with("space", visit.text("space"))
            .with("request", request ? true : null),
        certificate.path("name").asText());
  }

  /** The API leaves an expired certificate its state. */
  static DomContent state(JsonNode certificate) {
    String state = certificate.path("state").asText();
    if (!state.equals("signed")) {
      return Ui.badge(state);
    }
    Duration left =
        Duration.between(Instant.now(), Instant.parse(certificate.path("expires_at").asText()));
    return Ui.badge(left.isNegative() ? "expired" : left.compareTo(SOON) < 0 ? "expiring" : state);
  }

  private static View list(Visit visit) {
    Url list =
        visit
            .passing(LIST, "space", "state", "search")
            .with(
                "expires_before",
                visit.text("expiring").isEmpty() ? null : Instant.now().plus(SOON));
    Supplier<DomContent> table =
        () ->
            each(
                waiting(visit),
                Table.paged("Certificates", visit, visit.page(list))
                    .column("Name", it -> link(visit, it))
                    .styled("long")
                    .column("State", CertificatePages::state)
                    .ago("Expires", "expires_at")
                    .column(
                        "Serial",
                        it ->
                            Ui.value(
                                it.hasNonNull("serial")
                                    ? it.path("serial")
                                    : MissingNode.getInstance()))
                    .minor()
                    .orEmpty(
                        "No such certificates",
                        "Run a node's Puppet agent, and its request shows here."));
    return tabbed(
        visit,
        filtered(
            visit,
            table,
            Field.text("search", "Name"),
            Field.select("state", "State", List.of("requested", "signed", "revoked")).orNone("Any"),
            Field.check("expiring", "Ends within 90 days")));
  }

  // Among thousands of certificates, nobody would see them.
  private static DomContent waiting(Visit visit) {
    return Ui.when(
        !visit.api().first(1, visit.passing(LIST, "space").with("state", "requested")).isEmpty(),
        () ->
            Ui.alert(Tone.WARN, "Requests are waiting. ")
                .with(Ui.link(visit.passing(WAITING, "space"), "Review them")));
  }

  private static View authorities(Visit visit) {
    return tabbed(
        visit,
        Table.paged("Authorities", visit, visit.page(Url.of("/ca-authorities")))
            .column("Authority", "name")
            .column("State", CertificatePages::state)
            .ago("Expires", "expires_at")
            .column("Subject", "subject")
            .minor()
            .column("Signed by", "parent")
            .minor()
            .column("Key", "key")
            .minor()
            .orEmpty("No authority", "Start a server, or run: puppetserver flyloft ca init"),
        Ui.card(
            "Spaces",
            Table.of("Spaces", visit.api().all(Url.of("/ca-spaces")))
                .column(
                    "Space",
                    it -> Ui.link(LIST.with("space", it.path("name")), it.path("name").asText()))
                .column("Signs with", "signer")
                .column("Bundle", "chain")
                .minor()
                .done()));
  }
}
