package flyloft.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.Arrays;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class ParamsTest {
  @Property(seed = "1")
  void whatWasEscapedComesBack(@ForAll String name, @ForAll String value) {
    Params params =
        Params.parse(URLEncoder.encode("n" + name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8));

    assertThat(params.text("n" + name)).contains(value);
  }

  @Property(seed = "2", tries = 3000)
  void anyTextParsesToNoMoreThanItHeld(
      @ForAll @Chars({'%', '&', '=', '+', '4', 'f', 'é'}) String query) {
    Params params = Params.parse(query);

    assertThat(params.names().stream().mapToInt(name -> params.all(name).size()).sum())
        .isEqualTo((int) Arrays.stream(query.split("&")).filter(part -> !part.isEmpty()).count());
  }

  @Example
  void aStrayPercentSignStays() {
    assertThat(Params.parse("a=100%&b=%4&c=%zz%41&d").all("c")).containsExactly("%zzA");
    assertThat(Params.parse("a=100%").text("a")).contains("100%");
    assertThat(Params.parse("d").text("d")).contains("");
  }

  @Example
  void theQueryAndTheFormMayAgree() {
    assertThat(Params.parse("e=a", "e=a".getBytes(UTF_8)).isRepeated("e")).isFalse();
    assertThat(Params.parse("e=a", "e=b".getBytes(UTF_8)).isRepeated("e")).isTrue();
    assertThat(Params.parse("e=a&e=a").isRepeated("e")).isTrue();
  }
}
