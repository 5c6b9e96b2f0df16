package flyloft.ca.policy;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import flyloft.ca.x509.Durations;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code ca.policy}, which is for agents, and the blocks under {@code ca.spaces}. */
public final class Policies {
  /** All that governs one space. */
  public record Rules(Policy policy, Terms terms) {}

  private final Policy agents;
  private final String written;
  private final Map<String, Rules> spaces = new HashMap<>();
  private final Rules unconfigured = rules(new Block("", ConfigFactory.empty()));

  public Policies(Settings settings, String agentSpace) {
    agents = new Policy(block(settings, "ca.policy").allowing(Policy.SETTINGS));
    written =
        Stream.of("ca.policy", "ca.spaces")
            .map(
                path -> block(settings, path).config().root().render(ConfigRenderOptions.concise()))
            .collect(Collectors.joining());
    for (String name : block(settings, "ca.spaces").config().root().keySet()) {
      if (name.equals(agentSpace)) {
        throw new SettingException("ca.spaces." + name, "the agents' policy is flyloft.ca.policy");
      }
      spaces.put(name, rules(block(settings, "ca.spaces." + name)));
    }
  }

  private static Block block(Settings settings, String path) {
    return new Block(path, settings.read(path, "a block", config -> config.getConfig(path)));
  }

  private static Rules rules(Block block) {
    Set<String> known = new HashSet<>(Policy.SETTINGS);
    known.addAll(Set.of("autosign", "ttl"));
    boolean autosign = block.allowing(known).flag("autosign");
    Duration life = block.text("ttl", Durations::parse).orElse(Duration.ofDays(365));
    return new Rules(
        new Policy(block), new Terms(csr -> autosign, life, Optional.empty(), false, false, false));
  }

  /** The same for the same settings. It may hold a credential, in a URL or a header. */
  public String written() {
    return written;
  }

  public Policy agents() {
    return agents;
  }

  /** For any space but the agents'. */
  public Rules of(String space) {
    return spaces.getOrDefault(space, unconfigured);
  }
}
