package flyloft.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Response;
import j2html.tags.DomContent;

/** What a page answers with. */
public sealed interface Reply permits View, Reply.Fragment, Reply.Redirect, Reply.Raw {
  /** A part of a page, for htmx. */
  record Fragment(DomContent content) implements Reply {}

  /** The next page shows {@code notice} once, unless it is empty. */
  record Redirect(Url to, String notice) implements Reply {}

  /** A download, or a stream of events. */
  record Raw(Response response) implements Reply {}

  /** With the mark by which a spreadsheet knows UTF-8. */
  static Reply csv(String name, String lines) {
    return download(
        name, Response.of(200, "text/csv;charset=utf-8", ("\uFEFF" + lines).getBytes(UTF_8)));
  }

  /** {@code name} is never a user's text. */
  static Reply download(String name, Response response) {
    return new Raw(
        response.withHeader("Content-Disposition", "attachment; filename=\"" + name + "\""));
  }
}
