package flyloft.ca.cadir;

import flyloft.audit.Actor;
import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Authority;
import flyloft.ca.authority.Crls;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Requests;
import flyloft.ca.enrol.Tokens;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.store.InfraStore;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.RequestStore;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.config.PrivateFiles;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.security.interfaces.RSAKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Writes a space as a cadir that a stock server starts from. */
public record CadirExport(
    Database database, Authorities authorities, Crls crls, Requests requests) {
  // Servers may sign from the database again before they have imported what the stock CA signed.
  private static final long STOCK_SERIALS = 10_000_000;

  /** The directory appears whole or not at all. Returns the requests left out for their tokens. */
  public List<String> run(Actor actor, String spaceName, Path target) throws IOException {
    try (Stream<Path> present = Files.isDirectory(target) ? Files.list(target) : Stream.empty()) {
      if (present.findAny().isPresent() || Files.isRegularFile(target)) {
        throw Problem.invalid(target + " is not empty: name a new directory");
      }
    }
    if (!(authorities.current().space(spaceName).issuer().requireSigner().key()
        instanceof RSAKey)) {
      throw Problem.invalid("This CA has an ECDSA key, and a stock server signs with RSA only");
    }
    Path parent = Files.createDirectories(target.toAbsolutePath().resolve("..").normalize());
    Cadir draft = Cadir.in(Files.createTempDirectory(parent, ".flyloft-export"));
    try {
      Files.createDirectory(draft.signed());
      Files.createDirectory(draft.requests());
      List<String> leftOut =
          database.transaction(
              db -> {
                Space space = authorities.lock(db).space(spaceName);
                writeCertificates(db, space, draft);
                writeAuthority(db, space, draft);
                // Committed before the keys appear, so that none ever leaves unrecorded.
                space.audited(
                    db,
                    actor,
                    "ca.export",
                    Map.of(
                        "to",
                        target.toAbsolutePath().toString(),
                        "root_key",
                        Files.exists(draft.rootKey())));
                return writeRequests(db, space, draft);
              });
      Files.setPosixFilePermissions(
          draft.directory(), PosixFilePermissions.fromString("rwxr-x---"));
      Files.move(draft.directory(), target, StandardCopyOption.ATOMIC_MOVE);
      return leftOut;
    } finally {
      Directories.delete(draft.directory());
    }
  }

  private void writeAuthority(Handle db, Space space, Cadir cadir) {
    PrivateKey key = space.issuer().requireSigner().key();
    write(cadir.bundle(), space.bundle());
    writeKey(cadir.key(), key);
    write(cadir.directory().resolve("ca_pub.pem"), Keys.publicPem(key));
    space.chain().stream()
        .filter(authority -> authority.isRoot() && !authority.equals(space.issuer()))
        .map(Authority::signer)
        .flatMap(Optional::stream)
        .findFirst()
        .ifPresent(root -> writeKey(cadir.rootKey(), root.key()));
    write(cadir.crls(), crls.chain(db, space, Kind.FULL).pem());
    write(cadir.directory().resolve("infra_crl.pem"), crls.chain(db, space, Kind.INFRA).pem());
    // Taken after the certificates, so that it is above them all.
    write(cadir.serial(), "%04X".formatted(firstStockSerial(db)));
  }

  /**
   * The stock CA reads its counter as an int, and a restore has moved Flyloft's beyond that. Then
   * it goes on in the gap below, by the clock, to pass the serials that the restore has forgotten.
   */
  private static long firstStockSerial(Handle db) {
    long reserved = CertificateStore.reserveSerials(db, STOCK_SERIALS);
    return reserved < Integer.MAX_VALUE
        ? reserved
        : Math.max(
            CertificateStore.highestSerialBelow(db, Integer.MAX_VALUE) + 1,
            Instant.now().getEpochSecond() / 2);
  }

  private static void writeCertificates(Handle db, Space space, Cadir cadir) {
    ListingStore.eachServed(
        db,
        space.name(),
        it ->
            write(cadir.signed().resolve(it.name() + ".pem"), Pem.text(Pem.CERTIFICATE, it.der())));
    List<Issued> inventory = ListingStore.inventory(db, space.issuer().name());
    write(cadir.inventory(), inventory.stream().map(Inventory::line).collect(Collectors.joining()));
    List<String> infra = space.name().equals(Space.AGENTS) ? InfraStore.names(db) : List.of();
    write(cadir.infraInventory(), lines(infra.stream()));
    write(
        cadir.directory().resolve("infra_serials"),
        lines(inventory.stream().filter(it -> infra.contains(it.name())).map(Issued::serial)));
  }

  private List<String> writeRequests(Handle db, Space space, Cadir cadir) {
    List<String> leftOut = new ArrayList<>();
    for (String name : RequestStore.names(db, space.name())) {
      Optional<Csr> csr = requests.find(db, space.name(), name).map(Requests.Pending::csr);
      if (csr.filter(Tokens::isIn).isPresent()) {
        leftOut.add(name);
      } else {
        csr.ifPresent(found -> write(cadir.requests().resolve(name + ".pem"), found.pem()));
      }
    }
    return leftOut;
  }

  private static String lines(Stream<?> values) {
    return values.map(value -> value + "\n").collect(Collectors.joining());
  }

  private static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeKey(Path file, PrivateKey key) {
    try {
      PrivateFiles.write(file, Keys.pem(key), "rw-r-----");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
