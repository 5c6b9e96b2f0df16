package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Json;
import flyloft.yaml.YamlWriter;

/** A report as Puppet's {@code http} processor sends it: the agent's data, under one tag. */
final class ReportYaml {
  private static final String TAG = "!ruby/object:Puppet::Transaction::Report";

  private ReportYaml() {}

  static byte[] of(byte[] json) {
    return YamlWriter.write(Json.read(json, Object.class))
        .replaceFirst("^---", "--- " + TAG)
        .getBytes(UTF_8);
  }
}
