package flyloft.stateful;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** The lines of estate.txt. */
final class Estate {
  static final String ABSENT = "-";

  /** One file, or one line of it. */
  record Part(Kind kind, String path, List<String> texts) {
    String first() {
      return texts.get(0).replace("DIGIT", "0");
    }

    /** Few texts are possible, so that a file often goes back to what it was. */
    String other(String now, Random random) {
      String text = now;
      while (text.equals(now)) {
        text = texts.get(random.nextInt(texts.size())).replace("DIGIT", "" + random.nextInt(3));
      }
      return text;
    }
  }

  static final List<Part> PARTS =
      lines().stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" ", 3))
          .map(line -> new Part(Kind.valueOf(line[0]), line[1], List.of(line[2].split(" ;; "))))
          .toList();

  private Estate() {}

  static List<Part> partsOf(Kind kind) {
    return PARTS.stream().filter(part -> part.kind() == kind).toList();
  }

  private static List<String> lines() {
    try {
      return Files.readAllLines(Path.of("test/resources/flyloft/stateful/estate.txt"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
