package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import flyloft.ca.Administration;
import flyloft.ca.Ca;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Removal;
import flyloft.ca.server.Expiry.Ending;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.ListingStore.StatusRow;
import flyloft.ca.x509.Status;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands on certificates that have been issued. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaCertificates {
  private CaCertificates() {}

  private static Removal removal(Ca ca) {
    return Administration.withoutServer(ca).removal();
  }

  private static List<StatusRow> certificates(Ca ca, Space space) {
    return ca.database()
        .query(db -> ListingStore.certificates(db, space.name(), "", "", Integer.MAX_VALUE));
  }

  @Command(
      name = "expiring",
      description = "Lists the certificates, CAs and CRLs that end soon, or have ended.")
  static final class Expiring extends CaAction {
    @Option(names = "--within", converter = Life.class, description = "Default: ca.expiry-warning.")
    private Optional<Duration> within;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Override
    void run(Ca ca) {
      List<Ending> endings =
          ca.expiry().before(Instant.now().plus(within.orElse(ca.settings().expiryWarning())));
      if (json) {
        ArrayNode all = Json.MAPPER.createArrayNode();
        for (Ending it : endings) {
          all.addObject()
              .put("expires", it.at().toString())
              .put("kind", it.kind())
              .put("space", it.space())
              .put("name", it.name());
        }
        out().println(all.toPrettyString());
      } else {
        table(
            "EXPIRES KIND SPACE NAME",
            endings.stream()
                .map(it -> List.of(it.at().toString(), it.kind(), it.space(), it.name()))
                .toList());
      }
    }
  }

  @Command(name = "revoke", description = "Revokes every live certificate of a name, in any space.")
  static final class Revoke extends CaAction.InSpace {
    @Option(names = "--certname", required = true, split = ",", paramLabel = "NAME")
    private List<String> names;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Override
    void run(Ca ca) {
      Removal removal = removal(ca);
      List<String> unknown = new ArrayList<>();
      ArrayNode revoked = Json.MAPPER.createArrayNode();
      for (String name : names) {
        if (!removal.revoke(ACTOR, space(ca), name).everIssued()) {
          unknown.add(name);
        } else if (json) {
          revoked.addObject().put("name", name);
        } else {
          out().println("Revoked " + name);
        }
      }
      if (json) {
        out().println(revoked.toPrettyString());
      }
      if (!unknown.isEmpty()) {
        throw Problem.notFound("No certificate was ever issued to " + String.join(", ", unknown));
      }
    }
  }

  @Command(
      name = "prune",
      description =
          "Drops expired entries from the CRLs. Those named go too, and are then trusted again.")
  static final class Prune extends CaAction.InSpace {
    @Option(names = "--certname", split = ",", paramLabel = "NAME")
    private List<String> names = new ArrayList<>();

    @Option(names = "--serial", split = ",", paramLabel = "HEX")
    private List<String> serials = new ArrayList<>();

    @Override
    void run(Ca ca) {
      List<BigInteger> numbers = serials.stream().map(this::hex).toList();
      int named = ca.crls().reinstate(ACTOR, spaceName, names, numbers);
      out().printf("Dropped %d named and %d expired entries%n", named, ca.crls().renew(ACTOR));
    }

    private BigInteger hex(String serial) {
      if (!serial.matches("(0[xX])?\\p{XDigit}{1,40}")) {
        throw wrongUsage("Give a serial in hex, such as 2F, not " + serial);
      }
      return new BigInteger(serial.replaceFirst("^0[xX]", ""), 16);
    }
  }

  @Command(
      name = "delete",
      description = "Frees names by removing their certificates. It revokes nothing.")
  static final class Delete extends CaAction.InSpace {
    @Option(names = "--certname", split = ",", paramLabel = "NAME")
    private List<String> names = new ArrayList<>();

    @Option(names = "--expired", description = "Those that have expired.")
    private boolean expired;

    @Option(names = "--revoked", description = "Those that are revoked.")
    private boolean revoked;

    @Option(names = "--requested", description = "Every pending request.")
    private boolean requested;

    @Option(names = "--all", description = "Every certificate.")
    private boolean all;

    @Override
    void run(Ca ca) {
      if (names.isEmpty() && !expired && !revoked && !requested && !all) {
        throw wrongUsage("Give --certname, --expired, --revoked, --requested or --all");
      }
      if (requested) {
        out().printf("Deleted %d requests%n", removal(ca).deleteRequests(ACTOR, space(ca)));
      }
      Set<String> unknown = new TreeSet<>(names);
      Removal removal = removal(ca);
      int deleted = 0;
      for (StatusRow row : certificates(ca, space(ca))) {
        JsonNode status = Json.read(row.json());
        boolean ended =
            Status.TIME
                .parse(status.path("not_after").asText(), Instant::from)
                .isBefore(Instant.now());
        if ((unknown.remove(row.name())
                || all
                || (expired && ended)
                || (revoked && row.state().equals("revoked")))
            && removal.deleteIfUnchanged(ACTOR, space(ca), row)) {
          deleted++;
        }
      }
      out().printf("Deleted %d certificates%n", deleted);
      if (!unknown.isEmpty()) {
        throw Problem.notFound("There is no certificate for " + String.join(", ", unknown));
      }
    }
  }
}
