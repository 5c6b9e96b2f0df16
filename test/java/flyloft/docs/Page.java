package flyloft.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file as GitHub shows it, without its blocks of code. */
record Page(Path file, String text) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *(```+).*?^ *\\1 *$");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)");
  private static final Pattern LINK = Pattern.compile("(?m)(?:]\\(|^\\[[^]]+]: +)([^)\\s]+)");
  private static final Pattern TABLE = Pattern.compile("(?m)((?:^\\|.*\\n?)++)");

  /** The rows' cells, without the header and its rule. */
  record Table(List<String> header, List<List<String>> rows) {}

  static Page of(Path file, String markdown) {
    return new Page(file, FENCED.matcher(markdown.replace("\r", "")).replaceAll(""));
  }

  static Page read(Path file) {
    try {
      return of(file, Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves out what is built or hidden. */
  static List<Page> under(Path directory) throws IOException {
    List<Page> pages = new ArrayList<>();
    try (Stream<Path> listed = Files.list(directory)) {
      for (Path file : listed.sorted().toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(".md")) {
          pages.add(read(file));
        } else if (Files.isDirectory(file) && !name.matches("target|\\..*")) {
          pages.addAll(under(file));
        }
      }
    }
    return pages;
  }

  /** What stands in backticks. */
  static List<String> code(String text) {
    return all(CODE, text);
  }

  static List<String> links(String text) {
    return all(LINK, CODE.matcher(text).replaceAll("code"));
  }

  Set<String> anchors() {
    Set<String> anchors = new HashSet<>();
    for (String heading : all(HEADING, text)) {
      String anchor =
          heading
              .strip()
              .toLowerCase(Locale.ROOT)
              .replaceAll("]\\(.*?\\)|[^\\p{L}\\p{N}_ -]", "")
              .replace(' ', '-');
      String unique = anchor;
      for (int repeat = 1; !anchors.add(unique); repeat++) {
        unique = anchor + "-" + repeat;
      }
    }
    return anchors;
  }

  List<Table> tables() {
    return all(TABLE, text).stream()
        .map(table -> table.lines().map(Page::cells).toList())
        .map(rows -> new Table(rows.get(0), rows.stream().skip(2).toList()))
        .toList();
  }

  private static List<String> cells(String row) {
    return Stream.of(row.split("(?<!\\\\)\\|")).skip(1).map(String::strip).toList();
  }

  private static List<String> all(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(it -> it.group(1)).toList();
  }
}
