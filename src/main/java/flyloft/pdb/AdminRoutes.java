package flyloft.pdb;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.Retention;
import flyloft.nodes.Nodes;
import flyloft.query.NodeScope;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;

/** /pdb/admin/v1. */
public final class AdminRoutes {
  private static final int MAX_COMMAND_SIZE = 64 << 10;

  /** In the order in which they run, as each may leave work for the next. */
  private enum Chore {
    EXPIRE_NODES,
    PURGE_NODES,
    DROP_REPORTS,
    SWEEP
  }

  private static final Map<String, Chore> CHORES =
      Map.of(
          "expire_nodes", Chore.EXPIRE_NODES,
          "purge_nodes", Chore.PURGE_NODES,
          "purge_reports", Chore.DROP_REPORTS,
          "purge_resource_events", Chore.DROP_REPORTS,
          "gc_packages", Chore.SWEEP,
          "gc_fact_paths", Chore.SWEEP,
          "gc_catalogs", Chore.SWEEP,
          "other", Chore.SWEEP);

  private final Semaphore cleaning = new Semaphore(1);
  private final Inventory inventory;
  private final Retention retention;
  private final Database database;
  private final ArchiveRoute archive;

  public AdminRoutes(
      Inventory inventory, Retention retention, Database database, ArchiveRoute archive) {
    this.inventory = inventory;
    this.retention = retention;
    this.database = database;
    this.archive = archive;
  }

  Response handle(Request request, Actor actor) {
    return switch (RawPath.withoutLastSlash(request.path())) {
      case "/pdb/admin/v1/cmd" -> command(request, actor);
      case "/pdb/admin/v1/archive" -> archive.handle(request, actor);
      case "/pdb/admin/v1/summary-stats" -> summary(request);
      default -> throw Routing.noSuchRoute();
    };
  }

  private Response summary(Request request) {
    Routing.requireMethod(request, "GET");
    byte[] json = database.query(handle -> StatisticsStore.summary(handle, PdbStatus.VERSION));
    return Response.of(200, Json.CONTENT_TYPE, json);
  }

  private Response command(Request request, Actor actor) {
    Routing.requireMethod(request, "POST");
    JsonNode command = Json.readSent(request.readBody(MAX_COMMAND_SIZE, "fixed"), "The command");
    if (!command.path("version").isInt() || command.path("version").asInt() != 1) {
      throw Problem.invalid("Send an object with command, payload and a version of 1");
    }
    return switch (command.path("command").asText()) {
      case "clean" -> clean(actor, chores(command.path("payload")));
      case "delete" -> delete(actor, command.path("payload").path("certname"));
      default -> throw Problem.invalid("The command must be clean or delete");
    };
  }

  private Response delete(Actor actor, JsonNode certname) {
    if (!certname.isTextual() || !certname.asText().matches("\\P{Cntrl}+")) {
      throw Problem.invalid("The payload of delete must be an object with the node's certname");
    }
    new Nodes(database, inventory, actor, NodeScope.ALL).deleteIfKnown(certname.asText());
    return Response.json(200, Map.of("deleted", certname.asText()));
  }

  private static Set<Chore> chores(JsonNode payload) {
    if (!payload.isArray()) {
      throw Problem.invalid("The payload of clean must be an array; an empty one means everything");
    }
    Set<Chore> chores =
        payload.isEmpty() ? EnumSet.allOf(Chore.class) : EnumSet.noneOf(Chore.class);
    for (JsonNode item : payload) {
      // ["purge_nodes", {"batch_limit": N}] spares PuppetDB a long lock. All that are due go here.
      boolean batched = item.path(0).asText().equals("purge_nodes") && item.path(1).isObject();
      Chore chore = batched ? Chore.PURGE_NODES : CHORES.get(item.asText());
      if (chore == null) {
        throw Problem.invalid(
            "There is no cleaning called "
                + item
                + "; give any of "
                + new TreeSet<>(CHORES.keySet()));
      }
      chores.add(chore);
    }
    return chores;
  }

  private Response clean(Actor actor, Set<Chore> chores) {
    if (!cleaning.tryAcquire()) {
      return Response.json(
          409,
          Json.MAPPER
              .createObjectNode()
              .put("kind", "conflict")
              .put("msg", "Another cleanup is still running")
              .putNull("details"));
    }
    try {
      // The work is many transactions. Its entry comes first, so none goes unrecorded.
      database.run(
          db -> AuditStore.add(db, actor, "inventory.clean", "*", Map.of("chores", chores)));
      for (Chore chore : chores) {
        switch (chore) {
          case EXPIRE_NODES -> retention.expireNodes();
          case PURGE_NODES -> retention.purgeNodes();
          case DROP_REPORTS -> retention.dropReports();
          case SWEEP -> retention.sweep();
        }
      }
    } finally {
      cleaning.release();
    }
    return Response.json(200, Map.of("ok", true));
  }
}
