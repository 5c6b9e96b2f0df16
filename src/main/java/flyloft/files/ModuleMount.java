package flyloft.files;

import flyloft.code.CodeSnapshot;
import java.util.Optional;

/** One directory of the module that the path names first: modules, scripts and tasks. */
record ModuleMount(String directory) implements Mount {
  @Override
  public Optional<ServerPath> find(String path, CodeSnapshot code, String node) {
    if (path.isEmpty()) {
      throw LeftToPuppet.path();
    }
    String[] parts = path.split("/", 2);
    return Optional.ofNullable(code.modules().get(parts[0]))
        .map(module -> ServerPath.of(module).join(directory))
        .map(root -> parts.length == 1 ? root : root.join(parts[1]))
        .filter(ServerPath::exists);
  }
}
