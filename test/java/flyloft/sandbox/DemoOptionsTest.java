package flyloft.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code bin/demo} refuses bad input by name, before it starts or changes anything. */
class DemoOptionsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          start  | --port 80                       | --port must be a number from 1024
          start  | --port                          | --port needs a value
          start  | --puppet 6                      | --puppet must be a number from 7 to 8
          start  | --servers two                   | --servers must be a number
          start  | --servers 2 --stock             | --servers needs Flyloft's CA
          start  | --no-puppetdb                   | --no-puppetdb goes with --stock
          start  | --fleet 0                       | --fleet must be a number from 1
          start  | --fleet 5 --stock --no-puppetdb | --fleet needs a PuppetDB
          start  | --puppetdb-url https://localhost:1 | --puppetdb-url goes with --stock
          start  | --code no/such/repo             | --code: no such directory: no/such/repo
          start  | --cadir example                 | has no ca_crt.pem
          start  | --puppet-setting strict         | takes NAME=VALUE
          start  | --puppet-setting cadir=x        | the sandbox chooses cadir itself
          start  | --colour                        | unknown option '--colour'
          agent  | web01.example.test              | is not a sandbox
          launch | now                             | unknown command 'launch'
          """)
  void badInputIsNamed(String command, String arguments, String message) {
    Outcome outcome = new Sandbox(directory).demo(command, arguments.split(" "));

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).contains(message);
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void somebodyElsesDirectoryIsNotOverwritten() throws IOException {
    Path theirs = Files.writeString(directory.resolve("env"), "precious");

    Outcome outcome = new Sandbox(directory).demo("start");

    assertThat(outcome.output()).contains("its 'env' would be overwritten");
    assertThat(theirs).hasContent("precious");
  }

  @Test
  void modulesTxtNamesOnlyModulePackages() throws IOException {
    Path repo = Files.createDirectory(directory.resolve("repo"));
    Files.writeString(repo.resolve("modules.txt"), "\uFEFF# Modules\r\n\r\npuppetlabs/stdlib\r\n");

    Outcome outcome =
        new Sandbox(directory.resolve("sandbox"))
            .demo("start", "--stock", "--no-puppetdb", "--code", repo.toString());

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output())
        .contains("'puppetlabs/stdlib' is not the name of a Debian package");
  }
}
