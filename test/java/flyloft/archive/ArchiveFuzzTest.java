package flyloft.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Whatever an archive holds, it is imported or refused with a reason. */
class ArchiveFuzzTest {
  private static final byte[] STOCK = Tarballs.recorded("stock.tgz");
  private static final JsonNode ODD_VALUES =
      Json.read(
          """
          [null, true, 0, -1, 1.5, 1e300, 99999999999, "", "\\u0000", "\\ud800", "a/b", "A", [], [null],
           [[]], {}, {"__ptype": "Sensitive"}, "0001-01-02T00:00:00Z", "+100000-01-01T00:00:00Z"]
          """
              .getBytes(UTF_8));

  private final Random random = new Random(20_300_131);

  private static int readThrough(byte[] archive) {
    ArchiveReader reader = new ArchiveReader(new ByteArrayInputStream(archive));
    int entries = 0;
    while (reader.next().isPresent()) {
      reader.content();
      entries++;
    }
    return entries;
  }

  @Test
  void anArchiveCutAnywhereIsRefused() {
    for (int length = 0; length < STOCK.length; length += 1 + random.nextInt(8)) {
      byte[] cut = Arrays.copyOf(STOCK, length);
      assertThatThrownBy(() -> readThrough(cut)).as("%d", length).isInstanceOf(Problem.class);
    }
  }

  @Test
  void aTarFileCutAnywhereBeforeItsEndIsRefused() {
    byte[] tar = Gzip.expand(STOCK);
    int end = tar.length;
    while (tar[end - 1] == 0) {
      end--;
    }
    for (int length = 0; length < end; length += 128) {
      byte[] cut = Gzip.compress(Arrays.copyOf(tar, length));
      assertThatThrownBy(() -> readThrough(cut)).as("%d", length).isInstanceOf(Problem.class);
    }
  }

  @Test
  void aChangedByteIsFoundBeforeAnythingIsStored() throws IOException {
    int found = 0;
    for (int round = 0; round < 300; round++) {
      byte[] changed = STOCK.clone();
      changed[10 + random.nextInt(changed.length - 10)] ^= (byte) (1 << random.nextInt(8));
      try {
        Archives.refuseIfCorrupt(new ByteArrayInputStream(changed));
      } catch (Problem refusal) {
        assertThat(refusal).hasMessageContaining("corrupt");
        found++;
      }
    }
    // The rest look cut short, or mean the same.
    assertThat(found).isGreaterThan(280);
  }

  @Test
  void aDamagedTarFileLosesNoEntryInSilence() {
    byte[] tar = Gzip.expand(STOCK);
    int whole = readThrough(STOCK);
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
      byte[] damaged = tar.clone();
      // Headers begin at multiples of 512, and have their numbers near the front.
      int at = 512 * random.nextInt(tar.length / 512) + random.nextInt(160);
      damaged[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : '0' + random.nextInt(8));
      try {
        // A long name has no checksum, and may turn into that of some other file.
        assertThat(readThrough(Gzip.compress(damaged))).as("%d", at).isBetween(whole - 1, whole);
      } catch (Problem refusal) {
        assertThat(refusal.status()).isEqualTo(400);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void oddValuesAnywhereCostOnlyTheirOwnEntry() {
    int rounds = 600;
    Instant now = Instant.parse("2030-01-31T12:00:00Z");
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put(Folder.METADATA, Tarballs.unpack(STOCK).get(Folder.METADATA));
    for (int round = 0; round < rounds; round++) {
      String node = "n" + round;
      Folder folder = Folder.values()[round % Folder.values().length];
      ObjectNode payload = sample(folder, node, now);
      List<Consumer<JsonNode>> places = new ArrayList<>();
      collectPlaces(payload, places);
      places
          .get(random.nextInt(places.size()))
          .accept(ODD_VALUES.get(random.nextInt(ODD_VALUES.size())));
      files.put(folder.path(new Payload(node, now, new byte[0])), Json.write(payload));
    }

    try (Site site = new Site();
        Site other = new Site()) {
      ImportSummary summary = site.importFrom(Tarballs.pack(files));

      assertThat(summary.imported() + summary.skipped() + summary.rejected()).isEqualTo(rounds);
      assertThat(List.of(summary.imported(), summary.rejected())).allMatch(count -> count > 100);
      assertThat(other.importFrom(site.export()).rejections()).isEmpty();
    }
  }

  private static ObjectNode sample(Folder folder, String node, Instant at) {
    return switch (folder) {
      case INACTIVE ->
          Json.MAPPER
              .createObjectNode()
              .put("certname", node)
              .put("deactivated", at.toString())
              .putNull("expired");
      case EXPIRATIONS -> Sample.expiration(node, at).payload();
      case CATALOGS -> Sample.catalog(node, at).payload();
      case REPORTS -> Sample.report(node, at).payload();
      case FACTS -> Sample.facts(node, at).payload();
      case CATALOG_INPUTS -> Sample.inputs(node, at).payload();
    };
  }

  private static void collectPlaces(JsonNode value, List<Consumer<JsonNode>> places) {
    if (value instanceof ObjectNode object) {
      object.forEachEntry((name, old) -> places.add(odd -> object.set(name, odd)));
    } else if (value instanceof ArrayNode array) {
      places.add(array::add);
    }
    value.forEach(inner -> collectPlaces(inner, places));
  }
}
