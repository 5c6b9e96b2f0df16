package flyloft.catalog;

import flyloft.code.CodeSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The Ruby of modules that a JRuby keeps once it has loaded it, and then uses for every
 * environment: libraries, types and providers.
 */
final class LastingRuby {
  /** Each environment loads its own functions and data types, and facts run on the node. */
  private static final List<String> APART =
      List.of("facter", "puppet/functions", "puppet/parser/functions", "puppet/datatypes");

  private LastingRuby() {}

  /** The first such file of {@code to} that is not the same in {@code from}. */
  static Optional<String> firstForeign(CodeSnapshot from, CodeSnapshot to) {
    return to.modules().entrySet().stream()
        .filter(module -> differs(from, to, module.getKey(), "lib"))
        .flatMap(
            module ->
                filesOf(module.getValue()).stream()
                    .filter(file -> differs(from, to, module.getKey(), file))
                    .map(file -> module.getKey() + "/" + file))
        .findFirst();
  }

  private static boolean differs(CodeSnapshot from, CodeSnapshot to, String module, String path) {
    Optional<String> content = to.contentOf(module, path);
    return content.isPresent() && !content.equals(from.contentOf(module, path));
  }

  private static List<String> filesOf(Path module) {
    Path lib = module.resolve("lib");
    try (Stream<Path> all = Files.walk(lib, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(Files::isRegularFile)
          .filter(file -> APART.stream().noneMatch(lib.relativize(file)::startsWith))
          .map(file -> module.relativize(file).toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
