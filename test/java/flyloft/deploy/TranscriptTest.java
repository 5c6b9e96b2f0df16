package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.secrets.Redactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TranscriptTest {
  @TempDir Path dir;

  private Transcript of(byte[] printed) throws IOException {
    Transcript transcript = new Transcript(Redactor.of(List.of("correct-horse-QQQQ")));
    transcript.add(Files.write(dir.resolve("output"), printed));
    return transcript;
  }

  @Test
  void noCutShowsAPartOfASecret() throws IOException {
    String secrets = "correct-horse-QQQQ https://ci:ZZZZZZZZ@git.example.test\n";
    for (int shift = 0; shift < secrets.length(); shift++) {
      String before = "a".repeat(Transcript.MOST_CHARS / 2 - shift);
      String after = "b".repeat(Transcript.MOST_CHARS - shift);
      Transcript transcript = of((before + secrets + after).getBytes());

      assertThat(transcript.text()).hasSize(Transcript.MOST_CHARS).doesNotContain("Q", "Z");
      assertThat(transcript.isTruncated()).isTrue();
    }
  }

  @Test
  void anyBytesBecomeTextThatPostgresHolds() throws IOException {
    assertThat(of(new byte[] {'a', 0, (byte) 0xff, 'b'}).text()).isEqualTo("a\uFFFD\uFFFDb");
  }
}
