package flyloft.code;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * One piece of code that a compile used or looked for, named so that any environment has it.
 *
 * @param module empty for what belongs to no module
 * @param path within the module, or else within the environment, or else absolute
 * @param digest of what it held
 * @param asked for {@link Kind#DATA}, a bit for each of its {@link CodeUse}'s keys, in Base64
 * @param answers for {@link Kind#DATA}, a digest of what the file held under those keys
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"kind", "module", "path", "digest", "asked", "answers"})
public record Dependency(
    Kind kind, String module, String path, String digest, String asked, String answers) {

  /** What of it counts. */
  public enum Kind {
    /** The modulepath and the place of the main manifest. */
    LAYOUT,
    /** The {@code lib} directories of all modules. */
    RUBY,
    /** Where a module is, or that there is none of that name. */
    MODULE,
    /** A file's content, all that a directory holds, or that there is neither. */
    FILE,
    /** The same, with the modes, owners and links that a static catalog holds. */
    SOURCE,
    /** Some keys of a YAML data file. */
    DATA,
    /** The names of the files whose paths begin so. */
    NAMES,
    /** Every file of the environment. */
    EVERYTHING
  }

  /** Whether the compile looked for it in vain. */
  public boolean wasAbsent() {
    return digest.equals(CodeStates.ABSENT);
  }

  /** For people: {@code data/common.yaml}, or {@code ntp/manifests/init.pp} in a module. */
  public String label() {
    String file = module.isEmpty() ? path : module + "/" + path;
    return switch (kind) {
      case LAYOUT -> "the modulepath and manifest settings";
      case RUBY -> "the modules' lib directories";
      case MODULE -> "the module " + module;
      case FILE, SOURCE, DATA -> file;
      case NAMES -> file + "*";
      case EVERYTHING -> "every file of the environment";
    };
  }
}
