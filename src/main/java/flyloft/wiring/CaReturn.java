package flyloft.wiring;

import flyloft.audit.Actor;
import flyloft.ca.Ca;
import flyloft.ca.CaSettings;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.cadir.Retirement;
import flyloft.ca.store.AuthorityStore;
import flyloft.ca.x509.Der;
import flyloft.config.Ownership;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Postgres;
import flyloft.db.Server;
import flyloft.db.ServerStore;
import flyloft.http.Problem;
import flyloft.puppet.SavedSettings;
import flyloft.secrets.KeyFile;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.jdbi.v3.core.Handle;

/**
 * Exports Flyloft's CA to where the stock one looks. Without that, the stock CA would not start, or
 * would make a new CA that no agent trusts.
 *
 * @param path the cadir
 * @param server the owner and group that the server runs as
 */
record CaReturn(Settings settings, Path path, Ownership server) implements Change {
  /** Adds the export to the plan if one is needed, and refuses if it could not be made. */
  static void prepare(Layout layout, Plan plan) throws IOException {
    Settings settings = Settings.load(layout.confd());
    // A server says where its cadir is only once a start has succeeded.
    Optional<Cadir> known = SavedSettings.read(settings).map(Cadir::of);
    Cadir cadir = known.orElse(Cadir.in(layout.local(layout.conf().resolve("ca"))));
    // Each start of Flyloft's CA retires a whole cadir, so it has not run since this was written.
    if (cadir.missing().isEmpty()) {
      return;
    }
    Path directory = cadir.directory();
    Optional<Path> missing = missingData(settings);
    if (missing.isPresent()) {
      if (known.isPresent() || Retirement.isRetired(cadir)) {
        throw refusal(missing.get() + " is missing");
      }
      return;
    }
    if (!cadir.equals(Cadir.in(directory)) || !directory.startsWith(layout.root())) {
      throw refusal(
          "its files do not all lie in one directory under "
              + layout.root()
              + ". Use `ca export`, and move them to where puppet.conf has them");
    }
    if (checkDatabase(settings, cadir, plan)) {
      if (known.isEmpty()) {
        plan.note("If puppet.conf names a cadir other than " + directory + ", move the CA there.");
      }
      Ownership server = Ownership.of(layout.local(layout.data()));
      plan.add(new CaReturn(settings, realPlace(directory, layout, server.owner()), server));
    }
  }

  /** The server's user writes the file that names the cadir, so root must not take its word. */
  private static Path realPlace(Path directory, Layout layout, UserPrincipal user)
      throws IOException {
    if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
      return requireOwner(directory, user);
    }
    Path parent = Objects.requireNonNullElse(directory.getParent(), directory);
    Path conf = layout.local(layout.conf());
    Path real = parent.equals(conf) ? conf.toRealPath() : requireOwner(parent, user);
    return real.resolve(parent.relativize(directory));
  }

  private static Path requireOwner(Path directory, UserPrincipal user) throws IOException {
    Path real = Files.exists(directory) ? directory.toRealPath() : directory;
    if (!Files.isDirectory(real) || !Files.getOwner(real).equals(user)) {
      throw refusal(
          "%s is not a directory of the server's user, %s. Check the cadir in puppet.conf"
              .formatted(real, user.getName()));
    }
    return real;
  }

  /** Opening the database would make these anew, and for root. */
  private static Optional<Path> missingData(Settings settings) {
    Path dataDir = settings.path("data-dir");
    Path key = KeyFile.of(settings).path();
    return (settings.has("database.url")
            ? Stream.of(key)
            : Stream.of(key, dataDir.resolve("postgres")))
        .filter(file -> Files.notExists(file))
        .findFirst();
  }

  /** Returns whether there is a CA to export. It migrates nothing, as this may be a dry run. */
  private static boolean checkDatabase(Settings settings, Cadir cadir, Plan plan) {
    List<Server> servers;
    Optional<byte[]> signer;
    KeyFile key = KeyFile.of(settings);
    try (Postgres postgres = Postgres.visit(settings);
        Handle db = postgres.connect(postgres.schema())) {
      signer = AuthorityStore.findSigner(db, Space.AGENTS);
      servers = signer.isPresent() ? ServerStore.list(db) : List.of();
      if (signer.isPresent() && !key.opens(db)) {
        throw Problem.invalid(key.path() + " is not the key of " + postgres);
      }
    } catch (RuntimeException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
    if (signer.isEmpty()) {
      if (cadir.isAbsent()) {
        return false;
      }
      throw refusal("the database has none. Check flyloft.database.url");
    }
    String running =
        servers.stream().filter(Server::up).map(Server::name).collect(Collectors.joining(", "));
    if (!running.isEmpty()) {
      throw refusal("it would miss what is signed later. First stop Puppet Server on " + running);
    }
    SubjectPublicKeyInfo publicKey = Der.certificate(signer.get()).getSubjectPublicKeyInfo();
    if (!publicKey.getAlgorithm().getAlgorithm().equals(PKCSObjectIdentifiers.rsaEncryption)) {
      throw refusal("it has an ECDSA key, and a stock server signs with RSA only");
    }
    if (servers.size() > 1) {
      plan.note("Only one server may run the stock CA. Switch it off in the others' ca.cfg.");
    }
    return true;
  }

  private static Problem refusal(String cause) {
    return Problem.invalid("Nothing was changed, as the CA cannot be exported: " + cause);
  }

  private static Ca open(Settings settings, Database database) {
    return Ca.open(CaSettings.from(settings), database, Keyring.open(settings, database));
  }

  @Override
  public List<String> preview() {
    return List.of("Would export the CA to " + path);
  }

  @Override
  public String apply(String backupSuffix) throws IOException {
    Path backup = Path.of(path + backupSuffix);
    boolean replaces = Files.exists(path);
    List<String> leftOut;
    if (replaces) {
      Files.move(path, backup);
    }
    try (Database database = Database.visit(settings)) {
      leftOut = open(settings, database).export().run(Actor.atTerminal(), Space.AGENTS, path);
    } finally {
      if (replaces && !Files.exists(path)) {
        Files.move(backup, path);
      }
    }
    try (Stream<Path> files = Files.walk(path)) {
      // The directory last, so that nobody else can change what is in it meanwhile.
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        server.giveOwnersTo(file);
      }
    }
    return "Exported the CA to "
        + path
        + (replaces ? ", and kept " + backup.getFileName() + ", which holds its key too" : "")
        + (leftOut.isEmpty() ? "" : ". Requests with a token were left out: " + leftOut);
  }
}
