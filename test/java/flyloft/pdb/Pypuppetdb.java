package flyloft.pdb;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a module of test/python, which calls a sandbox through Debian's pypuppetdb. */
final class Pypuppetdb {
  private Pypuppetdb() {}

  /**
   * {@code url} names a variable of the sandbox's, and {@code tests} are as unittest takes them.
   */
  static void assertPasses(Sandbox sandbox, String url, String tests) {
    Map<String, String> variables = new HashMap<>(Map.of("PDB_URL", sandbox.env(url)));
    for (String name : List.of("CA_CERT", "ADMIN_CERT", "ADMIN_KEY")) {
      variables.put(name, sandbox.env(name));
    }
    String python = Sandbox.ROOT.resolve("bin/lib/pypuppetdb").toString();

    Outcome outcome = Outcome.run(List.of(python, "-m", "unittest", tests), variables);

    assertThat(outcome.orThrow().output()).containsPattern("Ran [1-9]\\d* tests? ");
  }
}
