package flyloft.hiera.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.catalog.Scratch;
import flyloft.hiera.Edit;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Values;
import flyloft.hiera.model.Models;
import flyloft.http.Json;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated lookups give the same from Flyloft as from Puppet's YAML backend, in one server. */
class SameAsYamlIT {
  private static final int KEYS = 60;

  // The language cannot go on after a failed lookup. `inspect` shows types and order.
  private static final String PROBE =
      """
      Puppet::Functions.create_function(:probe) do
        def probe(json)
          JSON.parse(json).map do |key, merge|
            value = call_function('lookup', key, { 'merge' => merge, 'default_value' => 'ABSENT' }.compact)
            value.respond_to?(:unwrap) ? "Sensitive #{value.unwrap.inspect}" : value.inspect
          rescue StandardError
            'FAILS'
          end.join("\\n")
        end
      end
      """;

  static LongStream seeds() {
    return LongStream.range(0, Sandboxes.isFullRun() ? 16 : 4);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onPuppet7(long seed) throws IOException {
    compare(Sandboxes.flyloft(), seed);
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("seeds")
  void onPuppet8(long seed) throws IOException {
    compare(Sandboxes.flyloft8(), seed + 1000);
  }

  private static void compare(Sandbox sandbox, long seed) throws IOException {
    Generated site = new Generated(seed, KEYS);
    List<String> expected = answers(scratch(sandbox, site, false));
    List<String> actual;
    try (LiveHiera hiera = new LiveHiera(sandbox)) {
      hiera.put(site.items());
      actual = answers(scratch(sandbox, site, true));
    }

    assertThat(actual).hasSameSizeAs(site.lookups).hasSameSizeAs(expected);
    List<String> differences = new ArrayList<>();
    for (int at = 0; at < expected.size(); at++) {
      if (!actual.get(at).equals(expected.get(at))) {
        differences.add(
            "%n%s gives %s, but YAML %s"
                .formatted(site.lookups.get(at), actual.get(at), expected.get(at)));
      }
    }
    assertThat(differences).isEmpty();
    assertThat(expected).contains("FAILS", "\"ABSENT\"");
    assertThat(expected.stream().distinct().count()).isGreaterThan(KEYS);
  }

  @Test
  void aTrialGivesWhatPuppetDoes() {
    Generated site = new Generated(100, KEYS);
    Scratch scratch = scratch(Sandboxes.flyloft(), site, false);
    scratch.write("data/below.yaml", "{}");
    List<String> expected = answers(scratch);
    Snapshot snapshot =
        Snapshot.empty(new Models()).with(site.items().stream().map(Edit::put).toList());
    Variables variables =
        new Variables(
            scratch.facts,
            Json.MAPPER.createObjectNode().put("certname", Generated.NODE),
            Json.MAPPER.createObjectNode().put("tier", "gold"),
            Map.of());

    int compared = 0;
    for (int at = 0; at < expected.size(); at++) {
      List<Object> lookup = site.lookups.get(at);
      JsonNode merge = lookup.get(1) == null ? null : Values.json(lookup.get(1));
      HieraExplanation tried =
          new Trial(snapshot, variables, key -> {}).explain(lookup.get(0).toString(), merge);
      // A trial converts nothing, and says so where only a compile can tell.
      if (!tried.toString().matches("(?s).*(converts|Sensitive|only a compile).*")) {
        String shown =
            switch (tried.outcome()) {
              case FOUND -> Interpolation.inspect(Values.of(tried.value()));
              case ABSENT -> "\"ABSENT\"";
              case FAILS -> "FAILS";
            };
        assertThat(shown).as("%s", tried).isEqualTo(expected.get(at));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(expected.size() * 2 / 3);
  }

  private static List<String> answers(Scratch scratch) {
    return Scratch.shown(scratch.ask()).lines().toList();
  }

  private static Scratch scratch(Sandbox sandbox, Generated site, boolean flyloft) {
    String manifest =
        "$tier = 'gold'\n$lookups = @(END)\n%s\nEND\n".formatted(Values.text(site.lookups));
    Scratch scratch =
        new Scratch(sandbox, Generated.NODE, manifest + Scratch.show("probe($lookups)"));
    scratch.facts.put("role", "web").putArray("racks").add(3).add(7);
    scratch.write("lib/puppet/functions/probe.rb", PROBE);
    scratch.write("hiera.yaml", flyloft ? site.withFlyloft() : site.withYamlOnly());
    site.files.forEach(
        (file, data) -> {
          if (!flyloft || Generated.isYaml(file)) {
            scratch.write("data/" + file + ".yaml", Generated.yaml(data));
          }
        });
    return scratch;
  }
}
