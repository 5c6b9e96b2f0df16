package flyloft.adapters.pe;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.config.Settings;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.SavedSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The install scripts, as a server with these settings gives them. */
final class Scripts {
  static final String BUNDLE = "-----BEGIN CERTIFICATE-----\nQUJD\n-----END CERTIFICATE-----";

  private Scripts() {}

  static Response fetch(Path scratch, String install, String name, String host) throws IOException {
    Settings settings =
        Settings.parse(
            "data-dir: \"%s\"\npuppet-enterprise.install { %s }".formatted(scratch, install));
    Path bundle =
        Files.writeString(scratch.resolve("ca.pem"), "Not for the nodes\n" + BUNDLE + "\n");
    SavedSettings.write(
        settings,
        new PuppetSettings(
            Map.of("localcacert", bundle.toString()), Set.of(), Map.of(), Map.of(), ""));
    return new InstallScripts(InstallSettings.from(settings), settings)
        .adapter()
        .handle(
            new Request(
                "GET",
                "/packages/current/" + name,
                "",
                Map.of("host", host),
                InputStream.nullInputStream(),
                new Client("", false, null, "")));
  }

  static Path save(Path scratch, String install, String name) throws IOException {
    return Files.write(
        scratch.resolve(name), fetch(scratch, install, name, "puppet:8141").readBody());
  }

  /** Writes a program that logs its call in the file {@code calls}, and then runs {@code body}. */
  static void standIn(Path scratch, String path, String body) throws IOException {
    Path program = scratch.resolve(path);
    Files.createDirectories(program.getParent());
    Files.writeString(
        program,
        "#!/bin/sh\nPATH=/usr/bin:/bin SCRATCH='%s'\necho \"${0##*/} $*\" >>\"$SCRATCH/calls\"\n%s\n"
            .formatted(scratch, body));
    assertThat(program.toFile().setExecutable(true)).isTrue();
  }
}
