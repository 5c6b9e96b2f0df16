package flyloft.ca;

import flyloft.ca.policy.Terms;
import flyloft.config.PrivateFiles;
import flyloft.config.SettingException;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What puppet.conf, ca.conf and auth.conf say about signing by hand. The server writes this down as
 * it starts, so that a command signs as that server would.
 *
 * @param allowed the names, globs and regexes that the host's allow-lists hold
 */
public record LocalTerms(
    long lifeSeconds,
    @Nullable Long renewalLifeSeconds,
    boolean allowAltNames,
    boolean allowAuthorization,
    List<String> allowed) {

  static LocalTerms of(Terms terms, List<String> allowed) {
    return new LocalTerms(
        terms.life().toSeconds(),
        terms.renewalLife().map(Duration::toSeconds).orElse(null),
        terms.allowAltNames(),
        terms.allowAuthorization(),
        allowed);
  }

  Terms byHand() {
    return new Terms(
        csr -> false,
        Duration.ofSeconds(lifeSeconds),
        Optional.ofNullable(renewalLifeSeconds).map(Duration::ofSeconds),
        false,
        allowAltNames,
        allowAuthorization);
  }

  /** Whether the host lets this name do more than any other. */
  public boolean singlesOut(String name) {
    return allowed.stream().anyMatch(entry -> covers(entry, name));
  }

  static boolean covers(String entry, String name) {
    if (entry.matches("/.*/")) {
      return Pattern.compile(entry.substring(1, entry.length() - 1)).matcher(name).find();
    }
    String lower = entry.toLowerCase(Locale.ROOT);
    return lower.startsWith("*.") ? ("." + name).endsWith(lower.substring(1)) : lower.equals(name);
  }

  void write(Path dataDir) {
    try {
      PrivateFiles.write(file(dataDir), Json.write(this));
    } catch (IOException e) {
      throw new SettingException("data-dir", "cannot write " + file(dataDir) + ": " + e);
    }
  }

  static LocalTerms read(Path dataDir) {
    try {
      return Json.read(Files.readAllBytes(file(dataDir)), LocalTerms.class);
    } catch (IOException e) {
      throw new Problem(
          409, "Start Flyloft's CA on this machine once, so that its settings are known: " + e);
    }
  }

  private static Path file(Path dataDir) {
    return dataDir.resolve("ca-terms.json");
  }
}
