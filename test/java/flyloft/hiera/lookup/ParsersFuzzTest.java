package flyloft.hiera.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import flyloft.http.Problem;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ParsersFuzzTest {
  private final Random random = new Random(6);

  private String text(String... pieces) {
    return random
        .ints(random.nextInt(1, 8), 0, pieces.length)
        .mapToObj(at -> pieces[at])
        .collect(Collectors.joining());
  }

  @Test
  void aDottedKeyIsReadOrRefused() {
    assertThat(DottedKey.parse("a. 'b.c' .0.\"1\""))
        .isEqualTo(new DottedKey("a", List.of("b.c", 0L, "1")));
    for (int round = 0; round < 20_000; round++) {
      String text = text("a", ".", "'", "\"", " ", "0", "-1", "9".repeat(20), "\n", "é");
      try {
        assertThat(DottedKey.parse(text).steps().size()).isLessThan(text.length());
      } catch (Problem refusal) {
        assertThat(refusal.status()).isEqualTo(400);
      }
    }
  }

  /** A third engine, and a stricter one, must agree with whatever is ruled out. */
  @Test
  void aPatternIsRuledOutOnlyIfItIsValidAndDoesNotMatch() {
    int ruledOut = 0;
    for (int round = 0; round < 20_000; round++) {
      String pattern =
          "^" + text("a b : . * + ? | ( ) (?: [ ] [a-b] [^a] ^ $ - \\w \\ {2}".split(" "));
      String key = text("a", "b", ":", "-", "\n");
      if (!OptionPatterns.mayMatch(pattern, List.of(key))) {
        assertThat(Pattern.compile(pattern, Pattern.MULTILINE).matcher(key).find())
            .as("%s on %s", pattern, key)
            .isFalse();
        ruledOut++;
      }
    }
    assertThat(ruledOut).isGreaterThan(500);
  }
}
