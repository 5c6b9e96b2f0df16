package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class DeclarationsIT {
  private static final String DECLARATIONS =
      """
      flyloft.catalog-cache.declarations: [
        { function: "m::random", pure: true }
        { function: "m::quiet", good-for: 1h }
        { function: "Timestamp", good-for: 5s }
        { template: "m/clock.erb", pure: true }
        { encryptor: "mirror", pure: true }
      ]
      """;

  @Test
  void aDeclarationHoldsForItsTimeAndWhileItStands() throws IOException {
    Sandbox sandbox = Sandboxes.flyloft();
    Scratch function = calling(sandbox, "m::random()");
    Scratch template = calling(sandbox, "template('m/clock.erb')");
    Scratch encryptor = calling(sandbox, "lookup('a')");
    Eyaml.install(sandbox, 7).configure(encryptor);
    encryptor.write("data/secrets.eyaml", "a: ENC[MIRROR,ZGVyb3JyaW0=]");
    Scratch undeclared = calling(sandbox, "[m::random(), time()]");
    Scratch quiet = calling(sandbox, "m::quiet()");
    Scratch bystander = calling(sandbox, "m::other()");
    quiet.assertMissThenHit("new", "1");
    bystander.assertMissThenHit("new", "2");
    List<Scratch> declared = List.of(function, template, encryptor);

    Path conf = sandbox.directory().resolve("server1/conf.d/declarations.conf");
    Files.writeString(conf, DECLARATIONS);
    try {
      sandbox.reload();
      declared.forEach(scratch -> scratch.assertHit(shown(scratch.ask())));
      assertThat(undeclared.ask().cacheVerdict()).startsWith("uncacheable; reason=ruby: time()");
      quiet.assertMissThenHit("declarations", "1");
      bystander.assertHit("2");
      template.facts.put("word", "changed");
      assertThat(shown(template.ask())).startsWith("changed");
      assertExpires(calling(sandbox, "Timestamp()"));
    } finally {
      Files.delete(conf);
      sandbox.reload();
    }

    assertThat(declared)
        .allSatisfy(scratch -> assertThat(scratch.ask().cacheVerdict()).startsWith("uncacheable"));
    bystander.assertHit("2");
  }

  private static void assertExpires(Scratch clock) {
    clock.assertHit(shown(clock.ask()));
    String verdict =
        await()
            .atMost(Duration.ofSeconds(15))
            .until(() -> clock.ask().cacheVerdict(), now -> !now.equals("hit"));
    assertThat(verdict).isEqualTo("miss; reason=expired");
  }

  private static Scratch calling(Sandbox sandbox, String expression) {
    Scratch scratch = new Scratch(sandbox, show(expression));
    for (String[] function : new String[][] {{"random", "rand"}, {"quiet", "1"}, {"other", "2"}}) {
      scratch.write(
          "modules/m/lib/puppet/functions/m/" + function[0] + ".rb",
          "Puppet::Functions.create_function(:'m::%1$s') { def %1$s; %2$s; end }"
              .formatted(function[0], function[1]));
    }
    scratch.write("modules/m/templates/clock.erb", "<%= @word %> <%= Time.now.to_f %>");
    return scratch;
  }
}
