package flyloft.query.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All the questions: written, generated, and those whose answers differ on purpose. */
final class Corpus {
  static final Path DIR = Path.of("test/resources/flyloft/query/differential");

  /** A question that Flyloft answers otherwise than PuppetDB 7.12, and the answer it must give. */
  record Difference(String reason, Question question, Answer wanted) {}

  private final Site site;

  Corpus(Site site) {
    this.site = site;
  }

  /** By the name of their file. */
  Map<String, List<Question>> written() {
    Map<String, List<Question>> files = new TreeMap<>();
    try (Stream<Path> paths = Files.list(DIR.resolve("queries"))) {
      for (Path path : paths.toList()) {
        String name = path.getFileName().toString();
        Stream<String> lines = read("queries/" + name).lines();
        files.put(name, parse(lines.filter(line -> !line.isBlank() && !line.startsWith("#"))));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  List<Question> generated() {
    return parse(Stream.generate(new Generator(4)::next).distinct().limit(600));
  }

  /** Each good PQL query once more, for its AST. */
  List<Question> parsed() {
    return parse(
        Stream.concat(written().values().stream().flatMap(List::stream), generated().stream())
            .filter(question -> question.isPql() && question.words().isEmpty())
            .map(question -> question.params().get("query") + " & ast_only=true")
            .distinct());
  }

  List<Difference> differences() {
    List<Difference> differences = new ArrayList<>();
    for (String block : read("differences.txt").split("\n\n")) {
      String reason = String.join(" ", block.lines().filter(l -> l.startsWith("#")).toList());
      for (String entry : block.replaceAll("(?m)^#.*\n?", "").split("\n(?! )", -1)) {
        if (!entry.isBlank()) {
          String[] parts = entry.split("\n +", 2);
          Question question = Question.parse(parts[0], site);
          int status = Integer.parseInt(parts[1].substring(0, 3));
          String body = site.withReportHashes(parts[1].substring(3).strip());
          differences.add(new Difference(reason, question, Answer.of(question, status, "", body)));
        }
      }
    }
    return differences;
  }

  List<Question> all() {
    List<Question> all = new ArrayList<>();
    written().values().forEach(all::addAll);
    all.addAll(generated());
    all.addAll(parsed());
    differences().forEach(difference -> all.add(difference.question()));
    return all;
  }

  private List<Question> parse(Stream<String> lines) {
    return lines.map(line -> Question.parse(line, site)).toList();
  }

  static String read(String name) {
    try {
      return Files.readString(DIR.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
