package flyloft.files;

import java.nio.file.Files;
import java.nio.file.Path;

/** A path as Ruby spells it. Answers repeat the spelling, and a trailing slash has a meaning. */
record ServerPath(String text) {
  static ServerPath of(Path path) {
    return new ServerPath(path.toString());
  }

  ServerPath join(String name) {
    return new ServerPath(text.endsWith("/") ? text + name : text + "/" + name);
  }

  ServerPath withoutTrailingSlash() {
    return text.length() > 1 && text.endsWith("/")
        ? new ServerPath(text.substring(0, text.length() - 1))
        : this;
  }

  /** Java would drop a trailing slash, and with it the demand for a directory. */
  Path onDisk() {
    return Path.of(text.endsWith("/") ? text + "." : text);
  }

  /** False for a dangling link. */
  boolean exists() {
    return Files.exists(onDisk());
  }
}
