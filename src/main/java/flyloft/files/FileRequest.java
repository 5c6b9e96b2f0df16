package flyloft.files;

import flyloft.code.CodeSnapshot;
import java.util.Optional;

/** A request that has been understood, with the mount and the environment that it names. */
record FileRequest(FileKey key, FileQuery query, Mount mount, CodeSnapshot code, String node) {
  Optional<ServerPath> find() {
    return mount.find(key.path(), code, node);
  }

  Mount.Roots search() {
    return mount.search(key.path(), code, node);
  }
}
