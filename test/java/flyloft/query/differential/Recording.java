package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * PuppetDB's answers. Most rows recur, so each has a line of its own, once. An answer's line holds
 * the question, the head and the numbers of its rows, between tabs.
 */
final class Recording {
  private static final Path FILE = Corpus.DIR.resolve("puppetdb-7.12.txt.gz");

  private Recording() {}

  static void write(Map<String, Answer> answers) throws IOException {
    StringBuilder text = new StringBuilder();
    Map<String, Integer> numbers = new HashMap<>();
    answers.forEach(
        (question, answer) -> {
          for (String row : answer.rows()) {
            if (numbers.putIfAbsent(row, numbers.size()) == null) {
              text.append(row).append('\n');
            }
          }
          String rows = answer.rows().stream().map(r -> "\t" + numbers.get(r)).collect(joining());
          text.append(question).append('\t').append(answer.head()).append(rows).append('\n');
        });
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(FILE))) {
      out.write(text.toString().getBytes(UTF_8));
    }
  }

  static Map<String, Answer> read() throws IOException {
    Map<String, Answer> answers = new HashMap<>();
    List<String> rows = new ArrayList<>();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(FILE))) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        String[] fields = line.split("\t", -1);
        if (fields.length == 1) {
          rows.add(line);
        } else {
          List<String> own =
              Arrays.stream(fields).skip(2).map(Integer::valueOf).map(rows::get).toList();
          answers.put(fields[0], new Answer(fields[1], own));
        }
      }
    }
    return answers;
  }
}
