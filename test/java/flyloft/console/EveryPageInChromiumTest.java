package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.WaitForSelectorState;
import flyloft.console.web.Url;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Opens each page light and dark, wide and narrow, and leaves pictures in target/screenshots.
 * -Dflyloft.pages=REGEX chooses among their addresses.
 */
@Tag("full")
class EveryPageInChromiumTest {
  private static final Path PICTURES = Path.of("target/screenshots");

  @Test
  void everyPageIsAccessibleAndFitsItsWindow() {
    List<String> addresses = new ArrayList<>();
    Set<String> rows = new HashSet<>();
    SampleSite.ADMIN
        .crawl(6)
        .forEach(
            (address, seen) -> {
              if (seen.html().startsWith("<!DOCTYPE")
                  && rows.add(Visitor.pageAt(address).orElseThrow().route().path())) {
                addresses.add(address);
              }
            });
    addresses.addAll(List.of("/sign-in", "/no-such-page"));
    // The first links to these pages lead only to a choice.
    addresses.addAll(
        List.of(
            "/jobs/new?definition=puppet&nodes=db01.sample.test",
            "/jobs/schedules/new?definition=restart",
            "/groups/Sample%20fleet/class?class=ntp",
            "/hiera/value?key=nginx::workers&level=common"));
    addresses.removeIf(address -> !address.matches(System.getProperty("flyloft.pages", ".*")));
    List<String> faults = new ArrayList<>();
    try (Chromium chromium = new Chromium()) {
      Page page = chromium.open(SampleSite.CONSOLE.origin(), SampleSite.ADMIN.session());
      for (String address : addresses) {
        page.navigate(Url.ROOT + address);
        page.getByText("Checking…")
            .waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
        String name = address.replaceAll("\\W+", "-").replaceAll("(?<=.{60}).*", "");
        for (int width : List.of(1360, 390)) {
          page.setViewportSize(width, 760);
          for (ColorScheme scheme : List.of(ColorScheme.LIGHT, ColorScheme.DARK)) {
            faults.addAll(look(page, scheme, width, name));
          }
        }
      }
      faults.addAll(chromium.complaints());
    }
    assertThat(faults).isEmpty();
  }

  private static List<String> look(Page page, ColorScheme scheme, int width, String name) {
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
    String file = "%d-%s%s.png".formatted(width, scheme, name).toLowerCase(Locale.ROOT);
    page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(PICTURES.resolve(file)));
    List<String> faults = new ArrayList<>();
    // Two runs of axe cover both schemes and both widths.
    if ((scheme == ColorScheme.LIGHT) == (width > 1000)) {
      faults.addAll(Chromium.barriers(page));
    }
    if ((int) page.evaluate("document.documentElement.scrollWidth") > width) {
      faults.add(page.url() + " is wider than " + width);
    }
    return faults;
  }
}
