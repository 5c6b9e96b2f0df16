package flyloft.files;

import flyloft.code.CodeSnapshot;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mount from fileserver.conf. Its directory may be made from parts of the client's name. */
record DirectoryMount(String directory) implements Mount {
  private static final Pattern PLACEHOLDER = Pattern.compile("%(.)", Pattern.UNIX_LINES);

  boolean dependsOnNode() {
    return PLACEHOLDER.matcher(directory).find();
  }

  @Override
  public Optional<ServerPath> find(String path, CodeSnapshot code, String node) {
    ServerPath root = new ServerPath(dependsOnNode() ? expand(node) : directory);
    if (!root.text().startsWith("/") || root.text().endsWith("//")) {
      throw LeftToPuppet.mount();
    }
    if (path.isEmpty()) {
      return Optional.of(root);
    }
    return Optional.of(root.join(path))
        .filter(file -> file.exists() || Files.isSymbolicLink(file.onDisk()));
  }

  private String expand(String node) {
    if (node.isEmpty() || node.contains("\n")) {
      throw LeftToPuppet.mount();
    }
    return PLACEHOLDER
        .matcher(directory)
        .replaceAll(
            placeholder ->
                Matcher.quoteReplacement(
                    switch (placeholder.group(1)) {
                      case "%" -> "%";
                      case "H" -> node;
                      case "h" -> node.split("\\.", 2)[0];
                      case "d" -> node.replaceFirst("[^.]+\\.", "");
                      default -> placeholder.group();
                    }));
  }
}
