package flyloft.ca.server;

import flyloft.audit.Actor;
import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Directory;
import flyloft.ca.authority.Founding;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.cadir.CadirImport;
import flyloft.ca.cadir.Retirement;
import flyloft.ca.enrol.Requests;
import flyloft.ca.x509.KeyType;
import flyloft.http.Problem;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees that there is a CA: the server's cadir, or else the database's, or else a new one. */
public record FirstStart(
    Authorities authorities,
    Founding founding,
    Requests requests,
    PuppetSettings puppet,
    Path dataDir) {
  private static final Logger LOG = LoggerFactory.getLogger(FirstStart.class);

  /** {@code leafLife} is that of the certificates it will sign, which a new CA must outlast. */
  public void ensureCa(Duration leafLife) {
    Cadir cadir = Cadir.of(puppet);
    if (cadir.missing().isEmpty()) {
      takeIn(cadir);
    } else if (authorities.current().findSpace(Space.AGENTS).isEmpty()) {
      authorities.change(
          (db, directory) ->
              directory
                  .findSpace(Space.AGENTS)
                  .orElseGet(() -> create(db, directory, cadir, leafLife)));
    } else if (!cadir.isAbsent() && !Retirement.isRetired(cadir)) {
      LOG.warn("Nothing is imported from {}, which lacks {}", cadir.directory(), cadir.missing());
    }
  }

  private void takeIn(Cadir cadir) {
    CadirImport.Summary summary =
        authorities.change(
            (db, directory) ->
                CadirImport.run(db, Actor.SYSTEM, authorities, requests, cadir, Space.AGENTS));
    try {
      Path copy = Retirement.setAside(cadir, dataDir);
      LOG.warn(
          "Imported {} certificates and {} requests from {}, and kept a copy in {}. Both hold the CA's"
              + " key in the clear: move them off this machine",
          summary.certificates(),
          summary.requests(),
          cadir.directory(),
          copy);
    } catch (IOException e) {
      throw new UncheckedIOException("The CA was imported, but its directory was not set aside", e);
    }
  }

  private Space create(Handle db, Directory directory, Cadir cadir, Duration leafLife) {
    if (Retirement.isRetired(cadir)) {
      throw Problem.invalid(
          ("The CA in %s was imported into a database, but not into this one. Check"
                  + " flyloft.database.url, or restore a backup from after the import")
              .formatted(cadir.directory()));
    }
    if (!cadir.isAbsent()) {
      throw Problem.invalid("The CA in " + cadir.directory() + " lacks " + cadir.missing());
    }
    if (founding.awaitsSignature(db, Space.AGENTS)) {
      throw Problem.invalid(
          "The CA waits for its certificate: run puppetserver flyloft ca install");
    }
    if (Files.exists(puppet.path("hostcert"))) {
      throw Problem.invalid(
          ("This server has a certificate, but the database has no CA. Start the server that has the"
                  + " cadir first, or move %s away to make a new CA")
              .formatted(puppet.path("hostcert")));
    }
    LOG.info("Making a new root and intermediate CA");
    return founding.create(
        db,
        Actor.SYSTEM,
        directory,
        Space.AGENTS,
        new Founding.Plan(
            puppet.get("ca_name"),
            new KeyType("rsa", Integer.parseInt(puppet.get("keylength"))),
            leafLife.compareTo(Founding.DEFAULT_LIFE) > 0 ? leafLife : Founding.DEFAULT_LIFE,
            Optional.empty()));
  }
}
