package flyloft.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.files.FileserverConf.Refused;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileserverConfTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[a]\npath /srv/%H",
        "# Keys\r\n\r\n[a]\r\n\tpath\t/srv/%H  \r\n",
        "\uFEFF[a] # for each node\n path /srv/%H# private\n allow *\n",
        "[a]\npath /%h\npath /srv/%H\n[modules]\npath /\n[gone]\npath /no/such/directory"
      })
  void readsTheFileAsPeopleSaveIt(String text) throws Refused {
    assertThat(FileserverConf.parse(text.getBytes(UTF_8)).mounts())
        .isEqualTo(Map.of("a", new DirectoryMount("/srv/%H")));
  }

  @ParameterizedTest
  @CsvSource({
    "[a]|path = /, line 2 has an '='",
    "path /, line 1 has a path before any [mount]",
    "[a]|path /|[a], line 3 declares [a] again",
    "[a]|Path /, line 2 has the unknown setting 'Path'",
    "[a]|; note, line 2 is neither",
    "[a]|allow *, [a] has no path"
  })
  void namesWhatIsWrong(String lines, String complaint) {
    assertThatThrownBy(() -> FileserverConf.parse(lines.replace('|', '\n').getBytes(UTF_8)))
        .hasMessageContaining(complaint);
  }

  @Test
  void refusesAnotherEncoding() {
    assertThatThrownBy(() -> FileserverConf.parse("[a]\npath /".getBytes(UTF_16)))
        .hasMessageContaining("UTF-8");
  }

  @Test
  void warnsOfAccessRulesThatNoLongerApply() throws Refused {
    assertThat(FileserverConf.parse("[a]\npath /\nallow *\ndeny *".getBytes(UTF_8)).warnings())
        .containsExactly("line 4 is ignored: access rules belong in auth.conf");
  }

  @Property(seed = "1", tries = 2000)
  void anyTextIsRefusedOrMountsOnlyWhatItSays(@ForAll("pieces") List<String> pieces) {
    String text = String.join("", pieces);
    try {
      FileserverConf.parse(text.getBytes(UTF_8))
          .mounts()
          .forEach((name, mount) -> assertThat(text).contains("[" + name + "]", mount.directory()));
    } catch (Refused refused) {
      assertThat(refused).hasMessageMatching("line \\d+ .*|\\[.*] has no path");
    }
  }

  @Provide
  Arbitrary<List<String>> pieces() {
    return Arbitraries.of(
            "[a]\n",
            "[b]\n",
            "[modules]",
            "path /%h\n",
            "path ",
            "allow ",
            "/",
            "%",
            "#",
            "=",
            "\n",
            "\r",
            " ",
            "\0",
            "é",
            "[")
        .list()
        .ofMaxSize(8);
  }
}
