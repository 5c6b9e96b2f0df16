package flyloft.files;

import flyloft.code.CodeSnapshot;
import flyloft.http.Request;
import java.util.Optional;

/** A request that has been understood, with the mount and the environment that it names. */
record FileRequest(Request http, FileKey key, FileQuery query, Mount mount, CodeSnapshot code) {
  Optional<ServerPath> find() {
    return mount.find(key.path(), code, http.client().name());
  }

  Mount.Roots search() {
    return mount.search(key.path(), code, http.client().name());
  }
}
