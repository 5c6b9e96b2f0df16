package flyloft.hiera.transfer;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** YAML as people save it, and as chance would have it. */
final class YamlSamples {
  private static final List<String> SCALARS =
      List.of(
          ("yes|No|ON|oFf|y|n|true|False|null|~|NULL|nil|0755|0o755|089|0|-0|+1|1_000|1,000|1__0|0x1F|0x0b"
                  + "|0X1f|0b101|0x_|1.0|1.|.5|-.5|1e3|1.0e3|1.0e+3|1_0.5|1.2.3|1:30|-1:30|1:30:15|22:22|80:80"
                  + "|1:30.5|00:11:22|12:34:56:78|.inf|.nan|.|2024-01-31|2024-13-01|2024-1-1 1:02:03|20240131"
                  + "|:a|::a|::1|:'a'|:|a::b|é|日本|😀|=|<<|9223372036854775808|1.0e+999|10.0.0.1|a b|a#b|%{x}"
                  + "|'yes'|\"1\"|'it''s'|\"a\\tb\\u00e9\\x41\\e\"|\"a\\/b\"|!!str 1|!!int '1'|!!float 1|! 1|! '1'"
                  + "|!x 1|!!bool yes|!!null ''|!ruby/sym a|!!binary YQ==|http://a/b?c=d|C:\\a|-|[]|{}")
              .split("\\|"));
  private static final List<String> FILES =
      List.of(
          "",
          "---\n",
          "# only a comment",
          "--- {}\n...\n",
          "\uFEFFa: 1\nb: 2\n",
          "\uFEFF---\r\na: |\r\n  x\r\n  y\r\nb: >-\r\n  x\r\n\r\n  y\r\n",
          "a: 1\n---\nb: 2\n",
          "%YAML 1.1\n---\na: 1\na: 2\n:a: 3\n",
          "b: &b {x: 1, y: 2}\nc:\n  x: 0\n  <<: *b\n  y: 3\n",
          "a: &a {x: 1}\nb: &b {y: 2, x: 3}\nc:\n  <<: [*a, *b]\n<<: *b\n",
          "l: &l [{x: 1}]\na:\n  <<: *l\nb:\n  <<: [1]\nc:\n  '<<': {x: 1}\nd:\n  !!str <<: {x: 1}\n",
          "a: &x 1\nb: &x [&x 2, *x]\nc: *x\n",
          "a: no\n\n  t\nb: one\n  two\nc: |+\n  x\n\nd: 'a\n  b'\n",
          "a: {80: http, 1.5: x, :s: 1}\nb:\n  :s: 1\n  s: 2\n? c\n: 1\n",
          "a:\n- 1\n-\n- - 2\n  - k: v\nb: 1 \t# comment\n");
  private static final String NUMERIC = "0011789_,.:-+exb";
  private static final String SYNTAX = " \n\n\t-:,[]{}&*!|>'\"#%?~<\\a1";
  private static final String ANY = SYNTAX + NUMERIC + "\r\0\u0085\u00a0\u2028\u2029LP\uFEFFéyesno";

  private final Random random;

  YamlSamples(long seed) {
    random = new Random(seed);
  }

  /** Well formed, so that each must be read, or refused, as Ruby does. */
  List<String> careful(int count) {
    List<String> files = new ArrayList<>(FILES);
    SCALARS.forEach(scalar -> files.add("k: " + scalar + "\nother: 1\n"));
    for (int i = 0; i < count; i++) {
      files.add(
          "k: "
              + pick(List.of("", "0", "1", "-", "2024-"))
              + text(NUMERIC, 6)
              + pick(List.of("", "0", "5")));
    }
    return files;
  }

  /** Nested and damaged. Here SnakeYAML's versions do not refuse quite the same. */
  List<String> careless(int count) {
    List<String> files = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      StringBuilder file =
          new StringBuilder(i % 2 == 0 ? pick(FILES) : "m: &m {a: 1, z: 2}\n" + block("", 3));
      for (int slips = random.nextInt(3); slips > 0; slips--) {
        int at =
            file.offsetByCodePoints(0, random.nextInt(file.codePointCount(0, file.length()) + 1));
        file.insert(at, text(SYNTAX, 2));
      }
      files.add(random.nextInt(4) == 0 ? file.toString().replace("\n", "\r\n") : file.toString());
    }
    return files;
  }

  private String block(String indent, int depth) {
    StringBuilder text = new StringBuilder();
    for (int entries = 1 + random.nextInt(3); entries > 0; entries--) {
      text.append(indent).append(pick(List.of("a", "b", "c", ":a", "'b'", "1", "<<"))).append(':');
      text.append(
          switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> " *m\n";
            case 1 -> " [" + pick(SCALARS) + ", *m]\n";
            case 2, 3 -> " " + pick(SCALARS) + "\n";
            default -> "\n" + block(indent + "  ", depth - 1);
          });
    }
    return text.toString();
  }

  /** Any plain data, for the writer. */
  Object value(int depth) {
    return switch (random.nextInt(depth == 0 ? 6 : 8)) {
      case 0 -> pick(SCALARS);
      case 1 -> text(ANY, 12);
      case 2 -> text("ab \n:#", 8).repeat(1 + random.nextInt(2) * 40);
      case 3 -> random.nextLong() >> random.nextInt(64);
      case 4 -> random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30);
      case 5 -> text(NUMERIC, 5);
      case 6 -> Stream.generate(() -> value(depth - 1)).limit(random.nextInt(3)).toList();
      default -> {
        Map<Object, Object> hash = new LinkedHashMap<>();
        for (int entries = random.nextInt(4); entries > 0; entries--) {
          hash.put(value(0), value(depth - 1));
        }
        yield hash;
      }
    };
  }

  private String text(String alphabet, int longest) {
    return random
        .ints(1 + random.nextInt(longest), 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
