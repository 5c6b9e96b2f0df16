package flyloft.doctor;

import flyloft.config.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The services that Puppet Server is told to start. */
record ServiceList(Installation installation) {
  private static final List<String> FLYLOFT =
      List.of("flyloft.service/flyloft-service", "flyloft.routes-service/flyloft-routes-service");
  private static final String OWN_CA = "flyloft.ca-service/flyloft-ca-service";
  private static final String WATCHER =
      "puppetlabs.trapperkeeper.services.watcher.filesystem-watch-service/filesystem-watch-service";

  void check(Notes notes) throws IOException {
    Set<String> listed = listed();
    for (String service : FLYLOFT) {
      if (!listed.contains(service)) {
        notes.fail(service + " is not listed in " + places() + ".", Installation.ENABLE);
      }
    }
    List<String> authorities =
        listed.stream()
            .filter(service -> service.equals(OWN_CA) || service.contains("/certificate-authority"))
            .toList();
    if (authorities.size() != 1) {
      notes.fail(
          authorities.isEmpty()
              ? "No CA service is listed in " + places() + "."
              : "More than one CA service is listed: " + String.join(", ", authorities) + ".",
          "Keep exactly one in ca.cfg, and restart Puppet Server.");
    }
    if (listed.contains(OWN_CA) && !listed.contains(WATCHER)) {
      notes.fail(
          "The file watcher is not listed, so a new CRL would not be loaded.",
          "Add " + WATCHER + " to ca.cfg, and restart Puppet Server.");
    }
    notes.otherwiseOk(
        "Flyloft is listed, " + (listed.contains(OWN_CA) ? "with" : "without") + " its CA.");
  }

  boolean hasOwnCa() throws IOException {
    return listed().contains(OWN_CA);
  }

  private String places() {
    return String.join(" or ", installation.services().stream().map(Path::toString).toList());
  }

  private Set<String> listed() throws IOException {
    Set<String> services = new TreeSet<>();
    for (Path place : installation.services()) {
      for (Path file : Directories.filesAt(place, ".cfg")) {
        Disk.lines(file).forEach(line -> services.add(line.replaceFirst("[#;].*", "").strip()));
      }
    }
    return services;
  }
}
