package flyloft.cli;

import flyloft.archive.Archives;
import flyloft.archive.ClientTls;
import flyloft.archive.ImportSummary;
import flyloft.archive.PuppetDb;
import flyloft.audit.Actor;
import flyloft.config.LocalServer;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.forwarding.ForwardingSettings;
import flyloft.http.Problem;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft import} */
@Command(
    name = "import",
    description = {
      "Imports a PuppetDB archive, or all that a running PuppetDB holds.",
      "Newer data is never replaced, so run it again to resume. Exits with 1 if an entry is rejected."
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ImportCommand extends InventoryAction {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "An archive (.tgz).")
  private Optional<Path> file;

  @Option(names = "--from", paramLabel = "URL", description = "Such as https://puppetdb:8081.")
  private Optional<String> from;

  @Option(
      names = "--inactive",
      paramLabel = "NODES",
      description = "With FILE: PuppetDB's JSON answer for its inactive nodes, which stay so.")
  private Optional<Path> inactive;

  @Option(names = "--no-forward", description = "Sends nothing on to forwarding.urls.")
  private boolean noForward;

  @Option(names = "--cert", paramLabel = "FILE", description = "Default: this server's.")
  private Optional<Path> certificate;

  @Option(names = "--key", paramLabel = "FILE", description = "Default: this server's.")
  private Optional<Path> key;

  @Option(names = "--cacert", paramLabel = "FILE", description = "Default: ca.pem beside --cert.")
  private Optional<Path> authorities;

  @Override
  void checkUsage() {
    if (file.isPresent() == from.isPresent()) {
      throw wrongUsage("Give either an archive or --from URL");
    }
    if (certificate.isPresent() != key.isPresent()) {
      throw wrongUsage("Give --cert and --key together");
    }
    if (from.isPresent() && inactive.isPresent()) {
      throw wrongUsage("--inactive goes with an archive: --from asks for the inactive nodes");
    }
    try {
      from = from.map(PuppetDb::checkUrl);
    } catch (IllegalArgumentException e) {
      throw wrongUsage("For --from, " + e.getMessage());
    }
    file.ifPresent(ImportCommand::requireReadable);
    inactive.ifPresent(ImportCommand::requireReadable);
  }

  private static void requireReadable(Path path) {
    if (!Files.isReadable(path) || Files.isDirectory(path)) {
      throw Problem.notFound(path + " is not a file that this user can read");
    }
  }

  @Override
  int run(Settings settings, Database database) throws IOException {
    // What came from a PuppetDB is not sent back to it.
    List<String> forwardTo =
        ForwardingSettings.from(settings).urls().stream()
            .filter(url -> !noForward && !url.equals(from.orElse("")))
            .toList();
    Archives archives =
        new Archives(
            inventory(settings, database, forwardTo),
            database,
            Clock.systemUTC(),
            Actor.atTerminal());
    ImportSummary summary =
        file.isPresent() ? fromFile(archives, file.get()) : fromServer(archives, settings);
    out().println("Entries: " + summary);
    return summary.isComplete() ? 0 : 1;
  }

  private ImportSummary fromFile(Archives archives, Path archive) throws IOException {
    // A pipe has no size, and can be read only once.
    long size = Files.isRegularFile(archive) ? Files.size(archive) : 0;
    if (size > 0) {
      try (InputStream in = Files.newInputStream(archive)) {
        Archives.refuseIfCorrupt(in);
      }
    }
    try (InputStream whole = new FileInputStream(archive.toFile());
        ProgressDisplay progress = new ProgressDisplay(err(), "Importing")) {
      InputStream in = size > 0 ? progress.following(whole, size) : whole;
      if (inactive.isEmpty()) {
        return archives.importFrom(in, progress);
      }
      try (InputStream nodes = new FileInputStream(inactive.get().toFile())) {
        return archives.importFrom(in, nodes, progress);
      }
    }
  }

  private ImportSummary fromServer(Archives archives, Settings settings) throws IOException {
    String url = from.orElseThrow();
    PuppetDb source =
        new PuppetDb(url, url.startsWith("https:") ? tls(settings) : ClientTls.none());
    try (ProgressDisplay progress = new ProgressDisplay(err(), "Importing")) {
      return archives.importFrom(source, progress);
    }
  }

  private ClientTls tls(Settings settings) throws IOException {
    if (certificate.isPresent()) {
      return tls(certificate.get(), key.orElseThrow());
    }
    try {
      LocalServer server = LocalServer.read(settings);
      return tls(server.certificate(), server.privateKey());
    } catch (IllegalStateException neverStarted) {
      throw Problem.invalid("Give --cert and --key. " + neverStarted.getMessage());
    }
  }

  private ClientTls tls(Path own, Path ownKey) {
    return new ClientTls(own, ownKey, authorities.orElse(own.resolveSibling("ca.pem")));
  }
}
