package flyloft.console;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.Cookie;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The chromium on PATH, driven by Playwright. Starting it is costly, so a class shares one. */
public final class Chromium implements AutoCloseable {
  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
  private final Browser browser =
      playwright
          .chromium()
          .launch(
              new BrowserType.LaunchOptions()
                  .setExecutablePath(program())
                  // Chromium would otherwise call its maker's hosts.
                  .setArgs(
                      List.of(
                          "--disable-gpu",
                          "--disable-quic",
                          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")));
  private final List<String> complaints = new ArrayList<>();

  private static Path program() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(dir -> Path.of(dir, "chromium"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Install Debian's package chromium"));
  }

  /**
   * A window with cookies of its own. {@code navigate} takes paths such as {@code /flyloft/nodes}.
   *
   * @param session any token of a user, or empty for someone who has not signed in
   */
  public Page open(String origin, String session) {
    BrowserContext context =
        browser.newContext(
            new Browser.NewContextOptions()
                .setBaseURL(origin)
                .setIgnoreHTTPSErrors(true)
                .setViewportSize(1360, 860));
    if (!session.isEmpty()) {
      String secure = "https://" + URI.create(origin).getHost() + "/";
      context.addCookies(
          List.of(new Cookie("__Host-flyloft-session", session).setUrl(secure).setSecure(true)));
    }
    Page page = context.newPage();
    page.onPageError(complaints::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            complaints.add(page.url() + ": " + message.text());
          }
        });
    return page;
  }

  /** Scripts' errors, and what the content security policy has blocked, in any window so far. */
  public List<String> complaints() {
    return complaints;
  }

  /** What axe finds serious or critical. */
  public static List<String> barriers(Page page) {
    return new AxeBuilder(page)
        .setLegacyMode(true).analyze().getViolations().stream()
            .filter(rule -> Set.of("serious", "critical").contains(rule.getImpact()))
            .map(
                rule ->
                    "%s: %s in %s"
                        .formatted(page.url(), rule.getId(), rule.getNodes().get(0).getHtml()))
            .toList();
  }

  @Override
  public void close() {
    playwright.close();
  }
}
