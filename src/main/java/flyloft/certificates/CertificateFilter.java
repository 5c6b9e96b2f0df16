package flyloft.certificates;

import flyloft.api.Doc;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Each part that is given must hold. A request has no end, so either time leaves requests out. */
public record CertificateFilter(
    @Doc(CertificateAccess.SPACE) @Nullable String space,
    @Doc("Only those that are requested, signed or revoked.")
        CertificateSummary.@Nullable State state,
    @Doc("A part of the name.") @Nullable String search,
    @Doc("Only certificates that end before this time.") @Nullable Instant expiresBefore,
    @Doc("Only certificates that end at this time or later.") @Nullable Instant expiresAfter) {}
