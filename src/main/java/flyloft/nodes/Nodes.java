package flyloft.nodes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.catalog.CacheDropStore;
import flyloft.catalog.CacheDropStore.Dropped;
import flyloft.db.Database;
import flyloft.inventory.Inventory;
import flyloft.query.NodeScope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Deactivates and deletes nodes, and drops their cached catalogs, within one caller's scope. */
public record Nodes(Database database, Inventory inventory, Actor actor, NodeScope scope) {
  /** What was left of a node. */
  public enum Part {
    CERTIFICATE,
    REQUEST,
    REGISTRATION,
    DATA
  }

  /** What became of a node. */
  public record Decommissioned(
      String name,
      @Doc("Data is facts, catalogs, cached ones too, reports and exports.") List<Part> removed,
      @Doc("What is left to do, where Flyloft is not the CA.") @Nullable String next) {}

  /** One that is deactivated already stays as it is. */
  public void deactivate(String name) {
    database.inTransaction(
        tx -> {
          require(tx, name);
          if (!NodeListStore.isDeactivated(tx, name)) {
            inventory.deactivate(tx, actor, name);
          }
        });
  }

  public void delete(String name) {
    if (!deleteIfKnown(name)) {
      throw Node.unknown(name);
    }
  }

  public boolean deleteIfKnown(String name) {
    return database.transaction(
        tx -> {
          if (!NodeListStore.lock(tx, scope, name)) {
            return false;
          }
          CacheDropStore.drop(tx, scope, name, null);
          return inventory.delete(tx, actor, name);
        });
  }

  /**
   * It is safe to repeat. Only a caller without a limit may name a node that has no data.
   *
   * @param ca removes the name there, and gives what was known of it, or nothing without a CA
   */
  public Decommissioned decommission(String name, Supplier<Optional<Standing>> ca) {
    if (!scope.isAll()) {
      database.run(db -> require(db, name));
    }
    // The certificate goes first, so that the node cannot send its data again.
    Optional<Standing> before = ca.get();
    List<Part> removed = new ArrayList<>();
    before.flatMap(Standing::certificate).ifPresent(unused -> removed.add(Part.CERTIFICATE));
    before.filter(Standing::requested).ifPresent(unused -> removed.add(Part.REQUEST));
    before.filter(Standing::registered).ifPresent(unused -> removed.add(Part.REGISTRATION));
    if (deleteIfKnown(name)) {
      removed.add(Part.DATA);
    }
    if (removed.isEmpty() && before.filter(Standing::everIssued).isEmpty()) {
      throw Node.unknown(name);
    }
    String next = "Flyloft is not the CA. There, run: puppetserver ca clean --certname " + name;
    return new Decommissioned(name, removed, before.isPresent() ? null : next);
  }

  /** What {@link #dropCached} would do. */
  public Dropped rehearseDrop(@Nullable String name, @Nullable String environment) {
    return database.query(
        db -> {
          if (name != null) {
            require(db, name);
          }
          return CacheDropStore.rehearse(db, scope, name, environment);
        });
  }

  /** The rule and the query are for the audit trail: the scope holds them already. */
  public Dropped dropCached(
      @Nullable String name,
      @Nullable String environment,
      @Nullable JsonNode rule,
      @Nullable JsonNode query) {
    return database.transaction(
        tx -> {
          if (name != null) {
            require(tx, name);
          }
          Dropped dropped = CacheDropStore.drop(tx, scope, name, environment);
          Map<String, @Nullable Object> details = new HashMap<>();
          details.put("environment", environment);
          details.put("rule", rule);
          details.put("query", query);
          details.put("nodes", dropped.nodes());
          AuditStore.add(tx, actor, "cache.drop", requireNonNullElse(name, "*"), details);
          return dropped;
        });
  }

  private void require(Handle tx, String name) {
    if (!NodeListStore.lock(tx, scope, name)) {
      throw Node.unknown(name);
    }
  }
}
