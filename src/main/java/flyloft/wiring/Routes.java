package flyloft.wiring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import flyloft.yaml.RubyYaml;
import flyloft.yaml.Symbol;
import flyloft.yaml.YamlWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PuppetDB's entries in routes.yaml. */
final class Routes {
  private Routes() {}

  /**
   * The whole file is set aside and written anew, since YAML cannot be edited line by line, and
   * Puppet fails on a file that holds only comments.
   */
  static String withoutPuppetDb(String text) {
    String stock = Marks.undo(text);
    if (!(RubyYaml.read(stock.getBytes(ISO_8859_1), "routes.yaml") instanceof Map<?, ?> routes)) {
      return stock;
    }
    Map<Object, Object> kept = new LinkedHashMap<>(routes);
    for (String application : List.of("server", "master")) {
      if (routes.get(application) instanceof Map<?, ?> indirections) {
        kept.put(application, withoutPuppetDb(indirections));
      }
    }
    if (kept.equals(routes)) {
      return stock;
    }
    byte[] yaml = YamlWriter.write(kept).getBytes(UTF_8);
    if (!kept.equals(RubyYaml.read(yaml, "routes.yaml"))) {
      throw Problem.invalid("Write its names as plain text, such as json in place of :json");
    }
    return Marks.setAside(stock, line -> true) + Marks.block(new String(yaml, ISO_8859_1), stock);
  }

  // PuppetDB's cache goes with its terminus, as any cache of facts keeps Flyloft from answering.
  private static Map<Object, Object> withoutPuppetDb(Map<?, ?> indirections) {
    Map<Object, Object> kept = new LinkedHashMap<>(indirections);
    indirections.forEach(
        (name, value) -> {
          if (value instanceof Map<?, ?> route) {
            Map<Object, Object> rest = new LinkedHashMap<>(route);
            rest.values().removeIf(Routes::isPuppetDb);
            if (isPuppetDb(route.get("terminus"))) {
              kept.remove(name);
            } else {
              kept.put(name, rest);
            }
          }
        });
    return kept;
  }

  private static boolean isPuppetDb(@Nullable Object terminus) {
    return "puppetdb".equals(terminus instanceof Symbol symbol ? symbol.name() : terminus);
  }
}
