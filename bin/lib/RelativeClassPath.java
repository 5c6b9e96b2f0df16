import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Points the absolute Class-Path entries of every jar under a directory into that directory. */
final class RelativeClassPath {
  private RelativeClassPath() {}

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    try (Stream<Path> jars =
        Files.find(
            root,
            Integer.MAX_VALUE,
            (path, file) -> file.isRegularFile() && path.toString().endsWith(".jar"))) {
      for (Path jar : jars.toList()) {
        relocate(jar, jar.getParent().relativize(root));
      }
    }
  }

  private static void relocate(Path jar, Path wayToRoot) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Path file = zip.getPath(JarFile.MANIFEST_NAME);
      if (!Files.exists(file)) {
        return;
      }
      Manifest manifest;
      try (InputStream in = Files.newInputStream(file)) {
        manifest = new Manifest(in);
      }
      String entries = manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (entries == null) {
        return;
      }
      String relative =
          Arrays.stream(entries.trim().split("\\s+"))
              .map(entry -> entry.replaceFirst("^(file:)?/+", wayToRoot + "/"))
              .collect(Collectors.joining(" "));
      manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, relative);
      try (OutputStream out = Files.newOutputStream(file)) {
        manifest.write(out);
      }
    }
  }
}
