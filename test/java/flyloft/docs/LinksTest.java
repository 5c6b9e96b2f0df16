package flyloft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinksTest {
  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<Page> pages = Page.under(Path.of("."));

    assertThat(pages).map(Page::file).contains(Path.of("./README.md"), Path.of("./docs/ca.md"));
    assertThat(pages.stream().flatMap(page -> broken(page).map(it -> page.file() + ": " + it)))
        .isEmpty();
  }

  @Test
  void aMissingFileOrHeadingIsFound(@TempDir Path dir) throws IOException {
    Files.writeString(dir.resolve("b.md"), "# A server's `own` key\n```\n# Comment\n```\n");
    Page page =
        Page.of(
            dir.resolve("a.md"),
            """
            # Twice
            ## Twice
            [good](b.md#a-servers-own-key), [good](#twice-1), [outside](https://example.com/x),
            `[code](none.md)`, [bad](c.md), [`bad`](b.md#comment), ![bad](c.png), [bad](#twice-2)

            [bad]: d.md
            """);

    assertThat(broken(page)).containsExactly("c.md", "b.md#comment", "c.png", "#twice-2", "d.md");
  }

  private static Stream<String> broken(Page page) {
    return Page.links(page.text()).stream()
        .filter(link -> !link.matches("[a-z]+:.*") && !resolves(page, link));
  }

  private static boolean resolves(Page page, String link) {
    String[] parts = link.split("#", 2);
    if (parts[0].isEmpty()) {
      return page.anchors().contains(parts[1]);
    }
    Path target = page.file().resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
  }
}
