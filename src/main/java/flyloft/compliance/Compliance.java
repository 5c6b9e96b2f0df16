package flyloft.compliance;

import static flyloft.access.Permission.COMPLIANCE_WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.audit.AuditStore;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.Submissions;
import flyloft.jobs.TaskResults;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import flyloft.secrets.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Takes scans and patch results within a caller's grants, and ends them in time. */
public record Compliance(Settings settings, Database database, Keyring keyring, Secrets secrets)
    implements TaskResults {
  private static final Set<String> PATCH_TASKS = Set.of("flyloft::patch", "stagehand::patch");

  /** What a batch held. Results that repeat each other count once. */
  public record StoredScans(int nodes, int results) {}

  private boolean isOn() {
    return settings.flag("compliance.enabled");
  }

  public void requireOn() {
    if (!isOn()) {
      throw new Problem(409, "Compliance and patching are switched off (compliance.enabled)");
    }
  }

  /** Stores all of a compliance.v1 batch, or none of it. */
  public StoredScans addScans(Caller caller, JsonNode batch) {
    requireOn();
    List<Scan> scans = Scan.parse(batch, secrets.current().redactor());
    requireGranted(caller, scans.stream().map(Scan::certname).toList());
    FindingStore findings = new FindingStore(keyring);
    List<Long> sets =
        database.query(db -> scans.stream().map(scan -> findings.setOf(db, scan)).toList());
    database.inTransaction(
        tx -> {
          ResultStore.lockScans(tx);
          for (int at = 0; at < scans.size(); at++) {
            Scan scan = scans.get(at);
            ResultStore.add(tx, scan, sets.get(at));
            Map<String, Object> details =
                Map.of("scanner", scan.scanner(), "results", scan.results().size());
            AuditStore.add(tx, caller.actor(), "compliance.post", scan.certname(), details);
          }
        });
    return new StoredScans(
        scans.size(), scans.stream().mapToInt(scan -> scan.results().size()).sum());
  }

  public void addPatchResult(Caller caller, String certname, JsonNode result) {
    requireOn();
    PatchOutcome outcome = PatchOutcome.parse(result, secrets.current().redactor());
    requireGranted(caller, List.of(Submissions.certname(certname)));
    database.inTransaction(
        tx -> {
          ResultStore.add(tx, certname, null, outcome);
          AuditStore.add(tx, caller.actor(), "patching.post", certname);
        });
  }

  private void requireGranted(Caller caller, List<String> certnames) {
    NodeScope scope = caller.nodes(COMPLIANCE_WRITE);
    if (!scope.isAll()) {
      database
          .query(db -> ResultStore.outside(db, scope, certnames))
          .ifPresent(
              name -> {
                throw new Problem(403, "This needs " + COMPLIANCE_WRITE + " for the node " + name);
              });
    }
  }

  /** The node need not be in the inventory, so the caller's right to it must have been checked. */
  public void forget(Caller caller, String certname, @Nullable String scanner) {
    requireOn();
    database.inTransaction(
        tx -> {
          ResultStore.lockScans(tx);
          if (ResultStore.forget(tx, certname, scanner) == 0) {
            throw Problem.notFound("There are no such results for %.255s".formatted(certname));
          }
          Map<String, String> details = Map.of("scanner", Objects.requireNonNullElse(scanner, "*"));
          AuditStore.add(tx, caller.actor(), "compliance.forget", certname, details);
        });
  }

  @Override
  public boolean wants(String task) {
    return PATCH_TASKS.contains(task) && isOn();
  }

  @Override
  public void take(Handle tx, Ended run) {
    PatchOutcome outcome;
    try {
      JsonNode printed = Json.readSecret(run.stdout().getBytes(UTF_8), "The output");
      outcome = PatchOutcome.parse(printed, run.redactor());
    } catch (Problem unreadable) {
      outcome =
          PatchOutcome.none(
              "The run ended as %s, without a result: %s"
                  .formatted(run.state().word(), unreadable.getMessage()));
    }
    ResultStore.add(tx, run.certname(), run.job(), outcome);
  }

  public void schedule(Scheduler scheduler) {
    Duration retention = settings.duration("compliance.retention");
    if (isOn()) {
      scheduler.oncePerCluster("tend-compliance", Duration.ofHours(1), () -> tend(retention));
    }
  }

  /** Notes what the patching facts say today, and removes what is older than the retention. */
  void tend(Duration retention) {
    database.run(PatchFactStore::noteToday);
    for (ResultStore.Aged table : ResultStore.Aged.values()) {
      boolean more = true;
      while (more) {
        more = database.query(db -> ResultStore.removeSome(db, table, retention));
      }
    }
  }
}
