package flyloft.ca;

import flyloft.ca.policy.Autosign;
import flyloft.ca.policy.PuppetAutosign;
import flyloft.ca.policy.Terms;
import flyloft.ca.store.CrlStore;
import flyloft.ca.x509.Durations;
import flyloft.http.Problem;
import flyloft.puppet.PuppetSettings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stock CA's settings, which Flyloft obeys where they are.
 *
 * @param config all of conf.d, as nested maps
 * @param ownExtensions those of the server's {@code csr_attributes.yaml}, by OID
 */
public record StockSettings(
    PuppetSettings puppet, Map<String, Object> config, Map<String, String> ownExtensions) {
  private static final Logger LOG = LoggerFactory.getLogger(StockSettings.class);
  private static final String CA = "certificate-authority";

  Terms terms(Duration autosignTimeout) {
    Duration renewalLife =
        life("auto-renewal-cert-ttl", text(CA, "auto-renewal-cert-ttl").orElse("90d"));
    Autosign autosign =
        new PuppetAutosign(puppet.get("autosign"), rubyEnvironment(), autosignTimeout);
    List<String> patterns = administratorPatterns();
    return new Terms(
        csr -> !isAdministrators(patterns, csr.name()) && autosign.allows(csr),
        life("ca_ttl", text(CA, "ca-ttl").orElse(puppet.get("ca_ttl"))),
        Optional.of(renewalLife).filter(unused -> flag(CA, "allow-auto-renewal")),
        puppet.isOn("allow_duplicate_certs"),
        flag(CA, "allow-subject-alt-names"),
        flag(CA, "allow-authorization-extensions"));
  }

  /** The regexes by which auth.conf lets names sign and revoke. Each has names that are free. */
  private List<String> administratorPatterns() {
    return value("authorization", "rules").stream()
        .flatMap(rules -> rules instanceof Collection<?> list ? list.stream() : Stream.empty())
        .filter(StockSettings::letsStatusesChange)
        .flatMap(rule -> namesIn(rule, false))
        .filter(name -> name.matches("/.*/"))
        .toList();
  }

  // A rule that names no method takes them all.
  private static boolean letsStatusesChange(Object rule) {
    return rule instanceof Map<?, ?> block
        && block.get("match-request") instanceof Map<?, ?> match
        && String.valueOf(match.get("path")).contains("certificate_status")
        && Objects.toString(match.get("method"), "put").matches("(?i).*(put|delete).*");
  }

  private static boolean isAdministrators(List<String> patterns, String name) {
    boolean covered = patterns.stream().anyMatch(pattern -> LocalTerms.covers(pattern, name));
    if (covered) {
      LOG.warn("{} is not autosigned: a regex in auth.conf would let it sign others", name);
    }
    return covered;
  }

  /** What auth.conf and the older client-whitelist settings allow by name. */
  List<String> allowedNames() {
    return namesIn(config, false)
        .filter(name -> !name.matches("\\*|\\$\\d"))
        .distinct()
        .sorted()
        .toList();
  }

  private static Stream<String> namesIn(Object value, boolean allowed) {
    if (value instanceof Map<?, ?> block) {
      return block.entrySet().stream()
          .flatMap(
              entry ->
                  namesIn(
                      entry.getValue(),
                      String.valueOf(entry.getKey())
                          .matches(allowed ? "certname" : "allow|client-whitelist")));
    }
    if (value instanceof Collection<?> list) {
      return list.stream().flatMap(each -> namesIn(each, allowed));
    }
    return allowed && value instanceof String name ? Stream.of(name) : Stream.empty();
  }

  CrlStore.Kind agentCrl() {
    return flag(CA, "enable-infra-crl") ? CrlStore.Kind.INFRA : CrlStore.Kind.FULL;
  }

  boolean readsCertificateHeader() {
    return flag("authorization", "allow-header-cert-info");
  }

  /**
   * The stock CA rewrites its own files, but Flyloft only {@code hostcrl} and {@code localcacert}.
   */
  void refuseTlsFilesInTheCadir() {
    Map<?, ?> webserver = config.get("webserver") instanceof Map<?, ?> block ? block : Map.of();
    for (Object listener :
        Stream.concat(Stream.of(webserver), webserver.values().stream()).toList()) {
      if (listener instanceof Map<?, ?> settings) {
        refuseInCadir(settings, "ssl-crl-path", "hostcrl");
        refuseInCadir(settings, "ssl-ca-cert", "localcacert");
      }
    }
  }

  private void refuseInCadir(Map<?, ?> listener, String setting, String current) {
    if (listener.get(setting) instanceof String file
        && resolved(file).startsWith(resolved(puppet.get("cadir")))) {
      throw Problem.invalid(
          "Wrong setting webserver.%s: %s is in the cadir, which would never change again. Give %s"
              .formatted(setting, file, puppet.get(current)));
    }
  }

  // Older sites reach the cadir through a link.
  private static Path resolved(String file) {
    try {
      return new File(file).getCanonicalFile().toPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // So that a policy executable can require Puppet's libraries.
  private Map<String, String> rubyEnvironment() {
    return Map.of(
        "RUBYLIB", extended("RUBYLIB", "ruby-load-path"),
        "GEM_PATH", extended("GEM_PATH", "gem-path"));
  }

  private String extended(String variable, String setting) {
    Stream<?> more =
        value("jruby-puppet", setting).stream()
            .flatMap(paths -> paths instanceof List<?> list ? list.stream() : Stream.of(paths));
    return Stream.concat(Stream.ofNullable(System.getenv(variable)), more.map(String::valueOf))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private Optional<Object> value(String block, String name) {
    return config.get(block) instanceof Map<?, ?> values
        ? Optional.ofNullable(values.get(name))
        : Optional.empty();
  }

  private Optional<String> text(String block, String name) {
    return value(block, name).map(String::valueOf);
  }

  private boolean flag(String block, String name) {
    String text = text(block, name).orElse("false");
    if (!text.equals("true") && !text.equals("false")) {
      throw Problem.invalid("Wrong setting " + block + "." + name + ": give true or false");
    }
    return text.equals("true");
  }

  private static Duration life(String name, String written) {
    try {
      return Durations.parse(written);
    } catch (Problem problem) {
      throw Problem.invalid("Wrong setting " + name + ": " + problem.getMessage());
    }
  }
}
