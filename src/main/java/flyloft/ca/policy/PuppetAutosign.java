package flyloft.ca.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.x509.Csr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puppet's {@code autosign} setting: true, false, a list of names or a policy executable. */
public final class PuppetAutosign implements Autosign {
  private static final Logger LOG = LoggerFactory.getLogger(PuppetAutosign.class);

  private final String setting;
  private final Map<String, String> environment;
  private final Program program;

  /** {@code environment} is added to the server's own, for an executable. */
  public PuppetAutosign(String setting, Map<String, String> environment, Duration timeout) {
    this.setting = setting;
    this.environment = environment;
    program = new Program("The autosign policy", timeout);
  }

  @Override
  public boolean allows(Csr csr) {
    if (setting.equals("true") || setting.equals("false")) {
      return setting.equals("true");
    }
    Path file = Path.of(setting);
    if (!Files.isRegularFile(file)) {
      return false;
    }
    if (Files.isExecutable(file)) {
      return program.succeeds(List.of(setting, csr.name()), environment, csr.pem());
    }
    try {
      return lists(new String(Files.readAllBytes(file), UTF_8), csr.name());
    } catch (IOException e) {
      throw Outage.of("The autosign list", e.toString());
    }
  }

  // Lines are taken as strictly as the stock CA takes them, lest a move sign more than before.
  private boolean lists(String list, String name) {
    for (String line : list.lines().filter(it -> !it.isBlank() && !it.startsWith("#")).toList()) {
      if (!line.matches("\\*|(\\*\\.)?[\\w.-]+")) {
        LOG.error(
            "Ignoring '{}' in {}: give one name or *.domain on a line, and no more", line, setting);
      } else if (line.equals("*") || line.equals(name) || inDomain(name, line)) {
        return true;
      }
    }
    return false;
  }

  private static boolean inDomain(String name, String glob) {
    return glob.startsWith("*.")
        && withoutFinalDot("." + name)
            .endsWith(withoutFinalDot(glob.substring(1).toLowerCase(Locale.ROOT)));
  }

  private static String withoutFinalDot(String name) {
    return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
  }
}
