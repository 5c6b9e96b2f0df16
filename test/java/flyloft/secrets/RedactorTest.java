package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private static final String ODD = "pä\"ss/w#{ö}rd\\ ~?>'x";
  private static final Redactor REDACTOR =
      Redactor.of(List.of("hunter2-Alpha", "Alpha-and-omega", "73914682", "resource_title", ODD));

  static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  @Test
  void matchesThatOverlapBecomeOneMarker() {
    assertThat(REDACTOR.text("a hunter2-Alpha-and-omega b hunter2-Alph c 73914682"))
        .isEqualTo("a [redacted] b hunter2-Alph c [redacted]");
  }

  @Test
  void keysAndNumbersCountAtAnyDepthAndNoEntryIsLost() {
    assertThat(
            REDACTOR.data(json("{'a': [{'hunter2-Alpha': 1, 'Alpha-and-omega': 173914682}, 2.5]}")))
        .isEqualTo(json("{'a': [{'[redacted]': 1, '[redacted] (2)': '1[redacted]'}, 2.5]}"));
  }

  @Test
  void noSecretChangesTheShapeOfARecordOrWhatACertificateSays() {
    assertThat(
            REDACTOR.record(
                json(
                    """
                    {'certname': 'hunter2-Alpha', 'resource_title': 'hunter2-Alpha', 'line': 73914682,
                     'tags': ['hunter2-alpha'], 'resource_statuses': {'A[73914682]': {}}}""")))
        .isEqualTo(
            json(
                """
                {'certname': 'hunter2-Alpha', 'resource_title': '[redacted]', 'line': 73914682,
                 'tags': ['redacted'], 'resource_statuses': {'A[[redacted]]': {}}}"""));
    String facts = "{'trusted': {'extensions': {'pp_role': '73914682'}, 'external': '%s'}}";
    assertThat(REDACTOR.facts((ObjectNode) json(facts.formatted("73914682"))))
        .isEqualTo(json(facts.formatted("[redacted]")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pä\\\"ss/w#{ö}rd\\\\ ~?>'x",
        "p\\u00e4\\\"ss/w#{\\u00f6}rd\\\\ ~?>'x",
        "pä\\\"ss\\/w#{ö}rd\\\\ ~?>'x",
        "pä\\\"ss/w\\#{ö}rd\\\\ ~?>'x",
        "p%C3%A4%22ss%2Fw%23%7B%C3%B6%7Drd%5C%20~%3F%3E%27x",
        "p%c3%a4%22ss%2fw%23%7b%c3%b6%7drd%5c+~%3f%3e%27x"
      })
  void escapedFormsCount(String form) {
    assertThat(REDACTOR.text("<" + form + ">")).isEqualTo("<[redacted]>");
  }

  @Test
  void encodedFormsCountAtEveryAlignment() {
    assertThat(REDACTOR.text(URLEncoder.encode(ODD, UTF_8))).isEqualTo("[redacted]");
    for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
      assertThat(REDACTOR.text(encoder.encodeToString(ODD.getBytes(UTF_8))))
          .isEqualTo("[redacted]");
      for (String before : List.of("", "u", "u:")) {
        assertThat(REDACTOR.text(encoder.encodeToString((before + ODD + "!").getBytes(UTF_8))))
            .matches(".{0,3}\\[redacted].{0,5}");
      }
    }
  }

  @Test
  void theLinesOfASecretCountButNotItsArmour() {
    String key =
        "-----BEGIN PRIVATE KEY-----\r\nline one of it\r\nAb==\r\n-----END PRIVATE KEY-----";
    assertThat(Redactor.of(List.of(key)).text(key.replace("\r\n", "\n+")))
        .isEqualTo("-----BEGIN PRIVATE KEY-----\n+[redacted]\n+Ab==\n+-----END PRIVATE KEY-----");
  }

  @Test
  void ofALearnedFileOnlyTheLinesThatLookSecretCount() {
    String file =
        """
        # Managed by Puppet: the password is below
        [mysqldump]
        host = db1.example.test
        max_allowed_packet=16M
        ssl_key = /etc/mysql/server.pem
        PasswordAuthentication no
        password = correcthorse
        url: postgres://app:hunter@db/app
        MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSj
        """;
    assertThat(Fitness.lines(file, true)).containsExactlyElementsOf(file.lines().skip(6).toList());
    assertThat(
            Stream.of("postgres", "short1", "00000000", "hunter22\n")
                .flatMap(Fitness::worthLearning))
        .containsExactly("hunter22");
  }

  @Test
  void aStreamHoldsBackOnlyWhatCouldBecomeASecret() {
    StreamRedactor stream = new StreamRedactor(REDACTOR);
    assertThat(stream.add("one\ntwo hunt")).isEqualTo("one\ntwo ");
    assertThat(stream.add("er2-Alpha!\nhun")).isEqualTo("[redacted]!\n");
    assertThat(stream.finish()).isEqualTo("hun");
  }

  @Test
  void anyChunksGiveWhatTheWholeGivesAndThatIsWhatAPlainSearchFinds() {
    Random random = new Random(5);
    for (int round = 0; round < 30; round++) {
      List<String> secrets = Stream.generate(() -> text(random, 8, 14)).limit(6).toList();
      Redactor redactor =
          new Redactor(
              List.of(
                  new Patterns(secrets.stream().limit(3)), new Patterns(secrets.stream().skip(3))));
      for (int sample = 0; sample < 200; sample++) {
        StringBuilder whole = new StringBuilder();
        for (int part = random.nextInt(8); part > 0; part--) {
          String secret = secrets.get(random.nextInt(secrets.size()));
          whole.append(random.nextBoolean() ? secret : secret.substring(random.nextInt(4)));
          whole.append(text(random, 0, 3));
        }
        String expected = searched(Redactor.storable(whole.toString()), secrets);
        assertThat(redactor.text(whole.toString())).isEqualTo(expected);
        assertThat(String.join("", inChunks(redactor, whole.toString(), random)))
            .isEqualTo(expected);
      }
    }
  }

  private static String text(Random random, int least, int bound) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(least, bound); left > 0; left--) {
      text.append(List.of("a", "a", "a", "a", "b", "b", "\uFFFF", "😀").get(random.nextInt(8)));
    }
    return text.toString();
  }

  private static String searched(String text, List<String> secrets) {
    BitSet found = new BitSet();
    for (String secret : secrets) {
      for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
        found.set(at, at + secret.length());
      }
    }
    return Redactor.masked(text, found, false);
  }

  private static List<String> inChunks(Redactor redactor, String text, Random random) {
    StreamRedactor stream = new StreamRedactor(redactor);
    List<String> out = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int end = Math.min(text.length(), at + random.nextInt(12));
      out.add(stream.add(text.substring(at, end)));
      at = end;
    }
    out.add(stream.finish());
    return out;
  }
}
