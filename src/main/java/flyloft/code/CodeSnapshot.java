package flyloft.code;

import flyloft.code.CodeTree.Entry;
import flyloft.code.Stat.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One environment at one moment. Compare by identity: any change on disk makes a new snapshot. */
public final class CodeSnapshot {
  private final Layout layout;
  private final List<Path> modulepath;
  private final Map<String, Path> modules;
  private final Optional<CodeTree> tree;
  private final Survey survey;
  private final FileHashes hashes;
  private final YamlKeys yamlKeys;
  private volatile @Nullable CodeStates states;

  CodeSnapshot(
      Layout layout,
      List<Path> modulepath,
      Map<String, Path> modules,
      Optional<CodeTree> tree,
      Survey survey,
      FileHashes hashes,
      YamlKeys yamlKeys) {
    this.layout = layout;
    this.modulepath = modulepath;
    this.modules = modules;
    this.tree = tree;
    this.survey = survey;
    this.hashes = hashes;
    this.yamlKeys = yamlKeys;
  }

  public String name() {
    return layout.name();
  }

  public Path root() {
    return layout.root();
  }

  /** Only the directories that exist. */
  public List<Path> modulepath() {
    return modulepath;
  }

  /** A file or a directory, which need not exist. */
  public Optional<Path> manifest() {
    return layout.manifest();
  }

  /** The command, with its variables replaced. */
  public Optional<String> configVersion() {
    return layout.configVersion();
  }

  /** Whether its {@code environment_timeout} is 0. */
  public boolean reloadsEachRequest() {
    return layout.reloadsEachRequest();
  }

  /** Each module's directory by its name, in modulepath order. */
  public Map<String, Path> modules() {
    return modules;
  }

  /**
   * A digest of the configuration, and of the paths, kinds, modes and contents under the root, the
   * modulepath and the manifest. Files are read at the first call, so it is empty if the code has
   * changed by then, as it is for a tree that cannot be vouched for.
   */
  public Optional<String> digest() {
    return digests().map(TreeDigest::whole);
  }

  /** Whether creating, changing or removing this path would change the digest. */
  public boolean covers(Path path) {
    return find(path)
        .filter(entry -> entry.file() == null || entry.is(Kind.FILE) || entry.is(Kind.DIRECTORY))
        .isPresent();
  }

  /** The digest of a covered regular file's content. Empty whenever {@link #digest} is. */
  public Optional<String> fileDigest(Path path) {
    return find(path)
        .map(Entry::file)
        .flatMap(file -> digests().map(known -> known.files().get(file.path())));
  }

  /** A digest of a module's file or directory, by content alone. Empty if there is neither. */
  public Optional<String> contentOf(String module, String path) {
    return states()
        .map(known -> known.of(Dependency.Kind.FILE, module, path))
        .filter(digest -> !digest.equals(CodeStates.ABSENT));
  }

  private Optional<Entry> find(Path path) {
    return tree.flatMap(files -> files.find(path));
  }

  private Optional<TreeDigest> digests() {
    return states().map(CodeStates::digests);
  }

  YamlKeys yamlKeys() {
    return yamlKeys;
  }

  Optional<CodeStates> states() {
    if (states == null) {
      synchronized (this) {
        if (states == null && tree.isPresent() && survey.holds()) {
          states =
              TreeDigest.of(layout, tree.get(), hashes)
                  .filter(digests -> survey.holds())
                  .map(digests -> new CodeStates(layout, modules, tree.get(), digests))
                  .orElse(null);
        }
      }
    }
    return Optional.ofNullable(states);
  }
}
