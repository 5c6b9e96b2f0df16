package flyloft.files;

import flyloft.code.CodeSnapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One directory of every module, laid over each other: plugins, pluginfacts and locales. */
record MergedMount(String directory, Path codedir) implements Mount {
  @Override
  public Optional<ServerPath> find(String path, CodeSnapshot code, String node) {
    return roots(code)
        .map(root -> path.isEmpty() ? root : root.join(path))
        .filter(ServerPath::exists)
        .findFirst();
  }

  /** An agent expects a directory even when there is nothing to sync, so any one is described. */
  @Override
  public Roots search(String path, CodeSnapshot code, String node) {
    List<ServerPath> roots = roots(code).filter(ServerPath::exists).toList();
    if (!roots.isEmpty()) {
      return new Roots(roots, false);
    }
    return new Roots(
        List.of(ServerPath.of(code.modulepath().stream().findFirst().orElse(codedir))), true);
  }

  private Stream<ServerPath> roots(CodeSnapshot code) {
    return code.modules().values().stream().map(module -> ServerPath.of(module).join(directory));
  }
}
