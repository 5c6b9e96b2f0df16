package flyloft.console.account;

import static flyloft.access.Permission.ANYONE;
import static flyloft.access.Permission.SIGNED_IN;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Api;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Ui;
import flyloft.console.web.Cookie;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.signin.BrowserSignIn;
import j2html.tags.specialized.DivTag;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Signing in, in each of the ways that the API has, and out. */
public final class SignInPages {
  public static final List<String> PROVIDERS = List.of("oidc", "github");

  private static final Map<String, String> LABELS =
      Map.of(
          "password",
          "Flyloft account",
          "ldap",
          "Directory (LDAP)",
          "oidc",
          "single sign-on",
          "github",
          "GitHub");

  // Anything else could lead to another site, or break out of a header.
  private static final Pattern OWN_PAGE =
      Pattern.compile(Url.ROOT + "/(?!.*\\.\\./)[\\w%*./?&=:@~+-]{0,1500}");

  private SignInPages() {}

  public static List<Page> all() {
    List<Page> pages =
        new ArrayList<>(Page.form("/sign-in", ANYONE, SignInPages::show, SignInPages::byPassword));
    for (String provider : PROVIDERS) {
      String path = "/sign-in/" + provider;
      pages.add(
          Page.get(path, ANYONE, Page.orAgain(visit -> setOut(visit, path), SignInPages::show)));
      pages.add(
          Page.get(
              Api.ROOT.substring(Url.ROOT.length()) + path + "/callback",
              ANYONE,
              Page.orAgain(visit -> comeBack(visit, path), SignInPages::show)));
    }
    pages.add(Page.post("/sign-out", SIGNED_IN, SignInPages::signOut));
    return pages;
  }

  /** The sign-in that leads on to that page. */
  public static Url then(Url next) {
    return Url.of("/sign-in").with("next", next.path().equals("/") ? null : next.href());
  }

  /** Whether a browser that is back from a provider began at the console. */
  public static boolean setOutHere(Request request) {
    return BrowserSignIn.note(request.header("cookie")).isPresent();
  }

  private static String ownPage(String next) {
    return OWN_PAGE.matcher(next).matches() ? next : Url.of("/").href();
  }

  private static View show(Visit visit) {
    Map<String, String> typed = new LinkedHashMap<>();
    DivTag providers = div().withClass("providers");
    for (JsonNode method : visit.api().get(Url.of("/sign-in")).path("methods")) {
      String name = method.path("name").asText();
      if (method.path("browser").asBoolean()) {
        Url start = Url.of("/sign-in/{}", name).with("next", visit.text("next"));
        providers.with(Ui.button(start, "Continue with " + LABELS.get(name)));
      } else {
        typed.put(name, LABELS.get(name));
      }
    }
    Form form = Form.to(visit, Url.of("/sign-in").with("next", visit.text("next")));
    if (typed.size() > 1) {
      form.add(Field.select("way", "Sign in with", typed).value("ldap"));
    }
    form.add(
        Field.text("user", "User")
            .required()
            .attr("autocomplete", "username")
            .attr("autofocus", ""),
        Field.password("password", "Password").required().attr("autocomplete", "current-password"));
    return View.of(
        "Sign in",
        form.submit("Sign in"),
        providers,
        details(
            summary("No account yet?"),
            p("There is no default user. On a server, make the first with:"),
            Ui.block("puppetserver flyloft user add NAME --teams admins --password")));
  }

  private static Reply byPassword(Visit visit) {
    Url way = Url.of(visit.text("way").equals("ldap") ? "/sign-in/ldap" : "/sign-in/password");
    return begin(visit.submit("POST", way), visit.text("next"));
  }

  private static Reply setOut(Visit visit, String path) {
    Response redirect = visit.api().respond(Url.of(path), Map.of());
    return new Reply.Raw(BrowserSignIn.noting(redirect, ownPage(visit.text("next"))));
  }

  private static Reply comeBack(Visit visit, String path) {
    String cookies = visit.request().header("cookie");
    Response session =
        visit.api().respond(visit.here().at(path + "/callback"), Map.of("cookie", cookies));
    return begin(Json.read(session.readBody()), BrowserSignIn.note(cookies).orElse(""));
  }

  private static Reply begin(JsonNode session, String next) {
    return new Reply.Raw(
        Cookie.SESSION.set(
            Response.empty(303).withHeader("Location", ownPage(next)),
            session.path("secret").asText(),
            Duration.between(Instant.now(), Instant.parse(session.path("expires_at").asText()))));
  }

  private static Reply signOut(Visit visit) {
    visit.api().post(Url.of("/sign-out"), Map.of());
    return new Reply.Raw(
        Cookie.SESSION.remove(
            Response.empty(303).withHeader("Location", Url.of("/sign-in").href())));
  }
}
