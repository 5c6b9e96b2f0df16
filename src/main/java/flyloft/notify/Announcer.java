package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.ca.server.Expiry;
import flyloft.ca.server.Expiry.Ending;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.jobs.History;
import flyloft.jobs.Job;
import flyloft.notify.SourceStore.Pending;
import flyloft.secrets.Secrets;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds waiting requests, ending certificates and ended jobs. Each is noted for a receiver in the
 * transaction that queues it, so the cluster tells it once, whichever server looks.
 */
record Announcer(NotifySettings settings, Database database, Secrets secrets) {
  void announceRequests() {
    for (Receiver receiver : settings.of(Topic.CERTIFICATE_REQUESTED)) {
      List<Pending> pending = database.query(SourceStore::pending);
      announce(receiver, Topic.CERTIFICATE_REQUESTED, pending, Pending::id, Announcer::requested);
    }
  }

  void announceJobs() {
    History history = new History(database, secrets, Caller.unlimited(Actor.SYSTEM));
    for (Receiver receiver : settings.of(Topic.JOB_ENDED)) {
      List<Long> ids = database.query(db -> SourceStore.endedJobs(db, receiver.name()));
      announce(receiver, Topic.JOB_ENDED, ids, id -> id, id -> ended(history.get(id)));
    }
  }

  /** CRLs are left out: Flyloft renews its own, each of which may begin within the notice. */
  void announceEndings(Expiry expiry) {
    Instant now = Instant.now();
    List<Ending> endings =
        expiry.before(now.plus(settings.expiryNotice())).stream()
            .filter(ending -> ending.at().isAfter(now) && !ending.kind().equals("crl"))
            .toList();
    for (Receiver receiver : settings.of(Topic.CERTIFICATE_EXPIRING)) {
      announce(
          receiver,
          Topic.CERTIFICATE_EXPIRING,
          endings,
          it -> String.join(" ", it.kind(), it.space(), it.at().toString(), it.name()),
          Announcer::expiring);
    }
  }

  private <T> void announce(
      Receiver receiver,
      Topic event,
      List<T> current,
      Function<T, Object> keyOf,
      Function<T, Message> describe) {
    String name = receiver.name();
    Set<String> told = database.query(db -> ReceiverStore.announced(db, name, event));
    Set<String> over = new HashSet<>(told);
    for (T each : current) {
      String key = keyOf.apply(each).toString();
      over.remove(key);
      if (!told.contains(key)) {
        Message message = describe.apply(each);
        database.inTransaction(
            tx -> {
              if (ReceiverStore.announce(tx, name, event, key)) {
                message.queue(tx, List.of(receiver.key()), secrets.current(tx).redactor());
              }
            });
      }
    }
    if (!over.isEmpty()) {
      database.run(db -> ReceiverStore.forget(db, name, event, over));
    }
  }

  private static Message requested(Pending request) {
    JsonNode status = Json.read(request.status().getBytes(UTF_8));
    ObjectNode data =
        Json.MAPPER
            .createObjectNode()
            .put("certname", request.name())
            .put("space", request.space())
            .put("fingerprint", status.path("fingerprint").asText())
            .set("alt_names", status.path("subject_alt_names"));
    return Message.event(Topic.CERTIFICATE_REQUESTED, request.name(), Instant.now(), data);
  }

  private static Message expiring(Ending ending) {
    ObjectNode data =
        Json.MAPPER
            .createObjectNode()
            .put("certname", ending.name())
            .put("space", ending.space())
            .put("kind", ending.kind())
            .put("expires_at", ending.at().toString());
    return Message.event(Topic.CERTIFICATE_EXPIRING, ending.name(), Instant.now(), data);
  }

  private static Message ended(Job job) {
    Instant end = Objects.requireNonNull(job.endedAt());
    ObjectNode data =
        Json.MAPPER
            .createObjectNode()
            .put("id", job.id())
            .put("definition", job.definition())
            .put("state", job.state().name().toLowerCase(Locale.ROOT))
            .put("started_by", job.startedBy())
            .put("schedule", job.schedule())
            .put("start_time", job.startedAt().toString())
            .put("end_time", end.toString())
            .set("runs", Json.MAPPER.valueToTree(job.runs()));
    return Message.event(Topic.JOB_ENDED, "job " + job.id(), end, data);
  }
}
