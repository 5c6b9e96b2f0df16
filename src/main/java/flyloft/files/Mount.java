package flyloft.files;

import flyloft.code.CodeSnapshot;
import java.util.List;
import java.util.Optional;

/** Turns the path in a request into places on disk. */
interface Mount {
  /**
   * The directories or files whose listings are to be merged; none for "not found".
   *
   * @param standIn whether they only stand in for an empty mount, and so must not be entered
   */
  record Roots(List<ServerPath> paths, boolean standIn) {}

  /** {@code node} is the name on the client's certificate. */
  Optional<ServerPath> find(String path, CodeSnapshot code, String node);

  default Roots search(String path, CodeSnapshot code, String node) {
    return new Roots(find(path, code, node).stream().toList(), false);
  }
}
