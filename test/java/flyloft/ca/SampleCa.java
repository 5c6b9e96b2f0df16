package flyloft.ca;

import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.ca.x509.Csr;
import flyloft.endpoints.Services;
import java.util.List;
import java.util.Optional;

/** A CA for the tests of other packages, without a server. */
public final class SampleCa {
  private final Administration administration;
  private final Space agents;

  public SampleCa(Services services) {
    administration = services.ca().get().orElseThrow();
    Ca ca = administration.ca();
    new LocalTerms(157_680_000, null, true, false, List.of()).write(ca.settings().dataDir());
    agents =
        ca.founding()
            .create(
                Actor.SYSTEM, Space.AGENTS, TestServer.quickPlan("Sample CA", Optional.empty()));
  }

  /** As an agent sends it. */
  public static String pem(String name, String role) {
    return Csrs.of(name).extension(Csrs.PP_ROLE, role).pem();
  }

  /** Leaves a request waiting. */
  public void request(String name, String role) {
    administration.enrolment().submit(Actor.SYSTEM, agents, name, Csr.parse(pem(name, role), name));
  }
}
