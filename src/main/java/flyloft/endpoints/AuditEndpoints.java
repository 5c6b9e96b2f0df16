package flyloft.endpoints;

import static flyloft.access.Permission.AUDIT_READ;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.audit.AuditEntry;
import flyloft.audit.AuditStore;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /audit */
final class AuditEndpoints {
  private record Filter(
      @Doc("Who made the change.") @Nullable String actor,
      @Doc("An action such as user.create, or a kind such as user.") @Nullable String action,
      @Doc("The name of what was changed.") @Nullable String object,
      @Doc("At this time or later.") @Nullable Instant since,
      @Doc("Before this time.") @Nullable Instant until) {}

  private AuditEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /audit", AUDIT_READ, "Lists changes and refused sign-ins, the newest first.")
            .command("audit list")
            .lists(Filter.class, AuditEntry.class, AuditEndpoints::list));
  }

  private static Page<AuditEntry> list(Services services, Call call, Filter in) {
    Paging paging = call.paging();
    AuditStore.Filter filter =
        new AuditStore.Filter(in.actor, in.action, in.object, in.since, in.until);
    long before = paging.after(Long::valueOf, Long.MAX_VALUE);
    return paging.page(
        services.database().query(db -> AuditStore.list(db, filter, before, paging.rows())),
        AuditEntry::id);
  }
}
