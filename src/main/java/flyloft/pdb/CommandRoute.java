package flyloft.pdb;

import flyloft.access.Permission;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Command;
import flyloft.inventory.CommandType;
import flyloft.inventory.Inventory;
import java.time.Clock;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/** /pdb/cmd/v1. Unlike PuppetDB, it answers only once the command is committed or spooled. */
public final class CommandRoute {
  private final LongAdder accepted = new LongAdder();
  private final LongAdder refused = new LongAdder();
  private final PdbSettings settings;
  private final Inventory inventory;
  private final Clock clock;

  public CommandRoute(PdbSettings settings, Inventory inventory, Clock clock) {
    this.settings = settings;
    this.inventory = inventory;
    this.clock = clock;
  }

  Response handle(Request request, Access.Admitted caller) {
    Routing.requireMethod(request, "POST");
    try {
      byte[] body = CommandBody.read(request, settings.maxCommandSize());
      Response response = carryOut(Submission.of(request.params(), body), caller);
      accepted.increment();
      return response;
    } catch (Problem problem) {
      refused.increment();
      throw problem;
    }
  }

  private Response carryOut(Submission submission, Access.Admitted caller) {
    boolean awaited = submission.awaitsCompletion();
    Command command = submission.parse(clock.instant()).sentBy(caller.actor());
    if (caller.mayOnlyDeactivate() && command.type() != CommandType.DEACTIVATE_NODE) {
      throw new Problem(403, "This needs the permission " + Permission.INVENTORY_WRITE);
    }
    String uuid = UUID.randomUUID().toString();
    if (!awaited) {
      inventory.submit(command);
      return Response.json(200, Map.of("uuid", uuid));
    }
    boolean committed = commitOrSpool(command);
    return Response.json(
        committed ? 200 : 503,
        Map.of("uuid", uuid, "processed", committed, "timed_out", !committed));
  }

  private boolean commitOrSpool(Command command) {
    try {
      inventory.apply(command);
      return true;
    } catch (Problem problem) {
      if (problem.status() != 503) {
        throw problem;
      }
      inventory.submit(command);
      return false;
    }
  }

  long accepted() {
    return accepted.sum();
  }

  long refused() {
    return refused.sum();
  }
}
