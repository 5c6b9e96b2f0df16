package flyloft.compliance;

import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.compliance.PatchOutcome.PatchedPackage;
import flyloft.nodes.Rows;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statement that lists patch results. */
public record PatchListStore(Rows rows) {
  /** Each part that is given must hold. {@code touched} is a package's name. */
  public record Filter(
      @Nullable String node,
      @Nullable Long job,
      @Nullable Boolean failed,
      @Nullable String touched,
      @Nullable Instant since,
      @Nullable Instant until) {}

  /** One run of a patch task on one node. */
  public record PatchResult(
      String node,
      @Doc("When Flyloft got it.") Instant at,
      @Doc("Null for one that was posted.") @Nullable Long job,
      boolean failed,
      @Doc("Such as all, security or selected.") String applied,
      Reboot reboot,
      boolean rebooting,
      String message,
      List<PatchedPackage> packages) {}

  /** The newest first. */
  public Page<PatchResult> list(Filter filter, Paging paging) {
    String sql =
        """
        SELECT certname AS node, received_at AS at, received_at AS key, certname AS subkey,
          job_id AS job, failed, applied, reboot, rebooting, message, packages
        FROM patch_result AS kept
        WHERE %s AND (CAST(:job AS bigint) IS NULL OR job_id = :job)
          AND failed = coalesce(:failed, failed)
          AND (CAST(:touched AS text) IS NULL
            OR packages @> jsonb_build_array(jsonb_build_object('name', CAST(:touched AS text))))
          AND received_at >= coalesce(CAST(:since AS timestamptz), '-infinity')
          AND received_at < coalesce(CAST(:until AS timestamptz), 'infinity')
          AND (received_at, certname)
            < (coalesce(CAST(nullif(:key, '') AS timestamptz), 'infinity'), :subkey)
        ORDER BY received_at DESC, certname DESC
        """
            .formatted(Selection.visible(rows, filter.node));
    return rows.page(PatchResult.class, paging, sql, filter);
  }
}
