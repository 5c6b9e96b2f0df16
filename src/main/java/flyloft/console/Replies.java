package flyloft.console;

import static j2html.TagCreator.p;
import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Cookie;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

/** Turns what pages reply, and what they refuse, into responses. */
record Replies(Layout layout) {
  private static final int LONGEST_NOTICE = 500;

  static boolean isHtmx(Request request) {
    return request.header("hx-request").equals("true");
  }

  Response send(Visit visit, Reply reply) {
    if (reply instanceof View view) {
      Optional<String> notice = Cookie.NOTICE.in(visit.request());
      Response page =
          page(view.status(), layout.page(visit, view, notice.map(Replies::decoded).orElse("")));
      return notice.isPresent() ? Cookie.NOTICE.remove(page) : page;
    } else if (reply instanceof Reply.Fragment fragment) {
      return page(200, fragment.content().render());
    } else if (reply instanceof Reply.Redirect next) {
      Response redirect = redirect(visit.request(), next.to());
      return next.notice().isEmpty()
          ? redirect
          : Cookie.NOTICE.set(redirect, encoded(next.notice()), Duration.ofMinutes(1));
    }
    return ((Reply.Raw) reply).response();
  }

  private static String encoded(String notice) {
    byte[] text = Ui.shortened(notice, LONGEST_NOTICE).getBytes(UTF_8);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text);
  }

  private static String decoded(String cookie) {
    // No Base64 has such a length.
    return cookie.length() % 4 == 1 ? "" : new String(Base64.getUrlDecoder().decode(cookie), UTF_8);
  }

  /** htmx would put the next page inside this one. */
  static Response redirect(Request request, Url to) {
    return isHtmx(request)
        ? Response.empty(204).withHeader("HX-Redirect", to.href())
        : Response.empty(303).withHeader("Location", to.href());
  }

  Response refusal(Visit visit, Problem problem) {
    return isHtmx(visit.request())
        ? inPlace(problem)
        : page(problem.status(), layout.page(visit, explained(problem), ""));
  }

  /** Before it is known who asks. */
  Response refusal(Request request, Problem problem) {
    return isHtmx(request)
        ? inPlace(problem)
        : page(problem.status(), layout.bare(request, explained(problem)));
  }

  // The element that asked stays as it is, and may ask again.
  private static Response inPlace(Problem problem) {
    return page(problem.status(), Ui.alert(Tone.BAD, problem.getMessage()).render())
        .withHeader("HX-Retarget", "#notices")
        .withHeader("HX-Reswap", "innerHTML")
        .withHeader("HX-Reselect", ".alert");
  }

  private static View explained(Problem problem) {
    String title =
        switch (problem.status()) {
          case 403 -> "Not allowed";
          case 404 -> "Not found";
          case 500 -> "Something went wrong";
          case 503 -> "Not available just now";
          default -> "That did not work";
        };
    return View.of(
        title,
        Ui.alert(problem.status() >= 500 ? Tone.BAD : Tone.WARN, problem.getMessage()),
        p(Ui.link(Url.of("/"), "Go to the overview")));
  }

  private static Response page(int status, String markup) {
    return Response.of(status, "text/html;charset=utf-8", markup.getBytes(UTF_8));
  }
}
