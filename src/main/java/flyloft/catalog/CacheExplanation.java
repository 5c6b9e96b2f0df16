package flyloft.catalog;

import flyloft.api.Doc;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a node was last compiled, and what its catalog depends on. It names things, never values. */
public record CacheExplanation(
    String node,
    String environment,
    @Doc("Null if no catalog is cached.") @Nullable Instant cachedUntil,
    Instant compiledAt,
    long compileMillis,
    @Doc("Why it was compiled, as in X-Flyloft-Cache.") String missReason,
    @Doc("What differed from the compile before.") List<String> changed,
    @Doc("Why the catalog was not kept, with the file and line.") @Nullable String uncacheable,
    @Doc("Reads of facts that change on every run, with the file and line.") List<String> neverHits,
    @Doc("Facts and other top-scope variables, whether set or not.") List<String> facts,
    @Doc("Files that it read, or looked for.") List<String> files,
    @Doc("Keys that YAML files answered.") List<String> yamlKeys,
    @Doc("Keys that it asked of Flyloft's Hiera, whether found or not.") List<String> hieraKeys,
    List<String> classification,
    @Doc("Each collector's type and filter.") List<String> exports,
    List<String> queries,
    List<String> settings) {

  static CacheExplanation of(String certname, LastCompileStore.Row row, Redactor redactor) {
    LastCompileStore.Account account = row.account();
    List<Reading> read = row.readings();
    return new CacheExplanation(
        certname,
        row.environment(),
        row.cachedUntil(),
        row.compiledAt(),
        account.millis(),
        account.reason(),
        account.changed().stream().map(redactor::text).toList(),
        account.uncacheable().isEmpty() ? null : redactor.text(account.uncacheable()),
        account.neverHits().stream().map(redactor::text).toList(),
        names(read, redactor, Input.Type.VARIABLES),
        names(read, redactor, Input.Type.CODE, Input.Type.PATHS),
        shown(read.stream().flatMap(CacheExplanation::yamlKeys), redactor),
        names(read, redactor, Input.Type.HIERA),
        names(read, redactor, Input.Type.CLASSIFIER, Input.Type.COMMANDS),
        names(read, redactor, Input.Type.EXPORTS),
        names(read, redactor, Input.Type.QUERIES),
        names(read, redactor, Input.Type.SETTINGS));
  }

  private static Stream<String> yamlKeys(Reading file) {
    return Stream.ofNullable(file.type().equals(Input.Type.CODE.label) ? file.parts() : null)
        .flatMap(parts -> parts.keySet().stream())
        .map(key -> key + " in " + file.name());
  }

  private static List<String> names(List<Reading> read, Redactor redactor, Input.Type... types) {
    List<String> labels = Arrays.stream(types).map(type -> type.label).toList();
    return shown(
        read.stream().filter(it -> labels.contains(it.type())).map(Reading::name), redactor);
  }

  private static List<String> shown(Stream<String> names, Redactor redactor) {
    return names.filter(name -> !name.isEmpty()).map(redactor::text).distinct().sorted().toList();
  }
}
