package flyloft.ca.cadir;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where the stock CA's files are. */
public record Cadir(
    Path directory,
    Path bundle,
    Path key,
    Path rootKey,
    Path crls,
    Path serial,
    Path inventory,
    Path signed,
    Path requests) {

  public static Cadir in(Path dir) {
    return new Cadir(
        dir,
        dir.resolve("ca_crt.pem"),
        dir.resolve("ca_key.pem"),
        dir.resolve("root_key.pem"),
        dir.resolve("ca_crl.pem"),
        dir.resolve("serial"),
        dir.resolve("inventory.txt"),
        dir.resolve("signed"),
        dir.resolve("requests"));
  }

  public static Cadir of(PuppetSettings puppet) {
    return new Cadir(
        puppet.path("cadir"),
        puppet.path("cacert"),
        puppet.path("cakey"),
        puppet.get("rootkey").isEmpty()
            ? in(puppet.path("cadir")).rootKey()
            : puppet.path("rootkey"),
        puppet.path("cacrl"),
        puppet.path("serial"),
        puppet.path("cert_inventory"),
        puppet.path("signeddir"),
        puppet.path("csrdir"));
  }

  public Path infraInventory() {
    return directory.resolve("infra_inventory.txt");
  }

  private List<Path> required() {
    return List.of(bundle, key, crls, serial, inventory);
  }

  public List<Path> missing() {
    return required().stream().filter(file -> !Files.exists(file)).toList();
  }

  public boolean isAbsent() {
    return missing().equals(required());
  }

  /** Reads a file that a user supplied. */
  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
    } catch (IOException e) {
      throw Problem.invalid("Cannot read " + file + ": " + e);
    }
  }

  static List<Path> pemFiles(Path dir) {
    try (Stream<Path> files = Files.isDirectory(dir) ? Files.list(dir) : Stream.empty()) {
      return files.filter(file -> file.toString().endsWith(".pem")).sorted().toList();
    } catch (IOException e) {
      throw Problem.invalid("Cannot read " + dir + ": " + e);
    }
  }

  static String nameOf(Path pemFile) {
    return String.valueOf(pemFile.getFileName()).replaceFirst("\\.pem$", "");
  }
}
