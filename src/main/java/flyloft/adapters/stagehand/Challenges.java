package flyloft.adapters.stagehand;

import flyloft.api.Adapter.Admitted;
import flyloft.ca.x509.Names;
import flyloft.endpoints.Services;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells another server's CA whether a challenge password is a good enrolment token. */
public record Challenges(Services services) {
  static final String ROOT = "/api/v1/autosign";

  private static final String BEFORE = ROOT + "/";
  private static final Pattern IN_A_PATH = Pattern.compile("(?<=" + BEFORE + ")[^\\s?]+");

  /** For the shim, which gives it each request's path and each line of the host's log. */
  public static String hidden(String text) {
    return text.contains(BEFORE) ? IN_A_PATH.matcher(text).replaceAll("redacted") : text;
  }

  Response redeem(Admitted call) {
    String certname =
        Names.checkCertname(
            call.request()
                .params()
                .text("certname")
                .orElseThrow(() -> Problem.invalid("Give 'certname'")));
    boolean good =
        services
            .ca()
            .get()
            .orElseThrow(() -> new Problem(403, "Enrolment tokens need Flyloft's CA"))
            .ca()
            .tokens()
            .redeem(call.caller().actor(), certname, call.name("challenge"));
    if (!good) {
      throw new Problem(403, "The challenge is no enrolment token for " + certname);
    }
    return Response.json(200, Map.of("certname", certname));
  }
}
