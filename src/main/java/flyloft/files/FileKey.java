package flyloft.files;

/**
 * What a request asks for. This is the one check of the client's path: no mount sees a path that
 * could climb out of it.
 */
record FileKey(String text) {
  static FileKey parse(String text) {
    String framed = "/" + text + "/";
    if (framed.contains("/../")
        || framed.contains("/./")
        || ("/" + text).contains("//")
        // JRuby looks inside an archive for what follows these.
        || text.contains("!/")
        || text.chars().anyMatch(c -> c == 0 || c == '\n' || c == '\uFFFD')) {
      throw LeftToPuppet.path();
    }
    return new FileKey(text);
  }

  String mount() {
    return text.split("/", 2)[0];
  }

  /** Within the mount; empty for the mount itself. */
  String path() {
    int slash = text.indexOf('/');
    return slash < 0 ? "" : text.substring(slash + 1);
  }
}
