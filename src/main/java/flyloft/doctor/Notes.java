package flyloft.doctor;

import flyloft.doctor.Finding.Result;
import java.util.ArrayList;
import java.util.List;

/** What one check has found so far. */
final class Notes {
  private final String check;
  private final List<Finding> findings = new ArrayList<>();

  Notes(String check) {
    this.check = check;
  }

  /** Ends a check, and counts only if it has found nothing else. */
  void otherwiseOk(String message) {
    if (findings.isEmpty()) {
      findings.add(new Finding(check, Result.OK, message, ""));
    }
  }

  void skip(String why) {
    findings.add(new Finding(check, Result.SKIPPED, why, ""));
  }

  void warn(String message, String fix) {
    findings.add(new Finding(check, Result.WARNING, message, fix));
  }

  void fail(String message, String fix) {
    findings.add(new Finding(check, Result.FAILURE, message, fix));
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }
}
