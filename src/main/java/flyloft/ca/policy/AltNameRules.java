package flyloft.ca.policy;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Csr;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which alt names a request may ask for, and which it gets without asking. */
record AltNameRules(Optional<List<Pattern>> patterns, int most, List<Injection> injections) {
  private static final java.util.regex.Pattern GROUP = java.util.regex.Pattern.compile("\\$(\\d)");

  record Injection(Pattern name, List<String> templates) {
    static Injection from(Block block) {
      block.allowing(Set.of("name", "add"));
      Pattern name = block.required("name", AltNameRules::pattern);
      return new Injection(
          name,
          block
              .texts("add", template -> checked(template, name))
              .orElseThrow(() -> block.wrong("add", "give a list of alt names")));
    }

    private static String checked(String template, Pattern name) {
      if (GROUP
          .matcher(template)
          .results()
          .anyMatch(it -> Integer.parseInt(it.group(1)) > name.groupCount())) {
        throw Problem.invalid(template + " names a group that " + name + " does not have");
      }
      if (!template.startsWith(AltNames.IP)) {
        AltNames.check(GROUP.matcher(template).replaceAll("x"));
      }
      return template;
    }

    List<String> namesFor(String certname) {
      Matcher match = name.matcher(certname);
      return match.matches()
          ? templates.stream().map(template -> AltNames.check(fill(template, match))).toList()
          : List.of();
    }

    // A certname has no character that a replacement treats specially.
    private static String fill(String template, Matcher match) {
      return GROUP
          .matcher(template)
          .replaceAll(it -> Objects.toString(match.group(Integer.parseInt(it.group(1))), ""));
    }
  }

  static AltNameRules from(Block block) {
    return new AltNameRules(
        block.texts("alt-name-patterns", AltNameRules::pattern),
        block.count("max-alt-names").orElse(10),
        block.blocks("inject-alt-names").stream().map(Injection::from).toList());
  }

  private static Pattern pattern(String regex) {
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw Problem.invalid(regex + " is no RE2 pattern: " + e.getDescription());
    }
  }

  /**
   * All the alt names of the certificate. Patterns, where there are any, replace {@code allowAny}.
   */
  List<String> approve(Csr csr, boolean allowAny) {
    List<String> granted = new ArrayList<>(List.of(AltNames.DNS + csr.name()));
    injections.forEach(injection -> granted.addAll(injection.namesFor(csr.name())));
    List<String> extra = csr.altNames().stream().filter(name -> !granted.contains(name)).toList();
    if (patterns.isEmpty() && !allowAny && !extra.isEmpty()) {
      throw refusal(csr, extra, "Set allow-subject-alt-names to true in ca.conf to allow them.");
    }
    if (AltNames.hasOtherKinds(csr.extensions())) {
      throw Problem.invalid(
          "Only DNS and IP names are allowed in the Subject Alternative Names extension");
    }
    List<String> checked = extra.stream().map(AltNames::check).toList();
    if (patterns.isPresent()) {
      if (checked.size() > most) {
        throw refusal(csr, checked, "The policy's max-alt-names is " + most + ".");
      }
      List<String> unmatched = checked.stream().filter(name -> !matches(name)).toList();
      if (!unmatched.isEmpty()) {
        throw refusal(csr, unmatched, "They match none of the policy's alt-name-patterns.");
      }
    }
    // The stock CA puts the certname last, unless the request has it.
    return Stream.concat(csr.altNames().stream().map(AltNames::check), granted.stream())
        .distinct()
        .toList();
  }

  private boolean matches(String altName) {
    String bare = altName.substring(altName.indexOf(':') + 1);
    return patterns.orElseThrow().stream().anyMatch(pattern -> pattern.matches(bare));
  }

  private static Problem refusal(Csr csr, List<String> names, String remedy) {
    return Problem.invalid(
        "CSR '%s' contains extra subject alternative names (%s), which are disallowed. %s"
            .formatted(csr.name(), String.join(", ", names), remedy));
  }
}
