package flyloft.files;

/**
 * What a request asks for. This is the one check of the client's path: no mount sees a path that
 * could climb out of it.
 *
 * @param path within the mount; empty for the mount itself
 */
record FileKey(String mount, String path) {
  static FileKey parse(String key) {
    String framed = "/" + key + "/";
    if (framed.contains("/../")
        || framed.contains("/./")
        || ("/" + key).contains("//")
        // JRuby looks inside an archive for what follows these.
        || key.contains("!/")
        || key.chars().anyMatch(c -> c == 0 || c == '\n' || c == '\uFFFD')) {
      throw LeftToPuppet.path();
    }
    int slash = key.indexOf('/');
    return slash < 0
        ? new FileKey(key, "")
        : new FileKey(key.substring(0, slash), key.substring(slash + 1));
  }
}
