package flyloft.wiring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The files of {@code puppetserver-config/}, which the build puts in the jar. */
final class Snippets {
  private Snippets() {}

  static String read(String name) {
    try (InputStream in =
        Snippets.class.getResourceAsStream("/flyloft/puppetserver-config/" + name)) {
      return new String(
          Objects.requireNonNull(in, "The jar lacks " + name).readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
