package flyloft.code;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The digest of each key's value in the data files that a JRuby has parsed, by the file's content.
 * Java parses no YAML, as only Puppet's parser knows what Puppet makes of it. These are unkeyed
 * digests of passwords, so they stay in memory.
 */
final class YamlKeys {
  private static final int MAX_KEYS = 250_000;

  private final Cache<String, Map<String, String>> byContent =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_KEYS)
          .weigher((String content, Map<String, String> keys) -> keys.size() + 1)
          .build();

  Optional<Map<String, String>> find(String content) {
    return Optional.ofNullable(byContent.getIfPresent(content));
  }

  void learn(String content, Map<String, String> keys) {
    byContent.put(content, keys);
  }

  /** A digest of what a file with these values answers when it is asked for those keys. */
  static String answers(Map<String, String> values, List<String> asked) {
    return CodeStates.digest(
        asked.stream().map(key -> values.getOrDefault(key, CodeStates.ABSENT)).toList());
  }
}
