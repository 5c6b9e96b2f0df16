package flyloft.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.doctor.Doctor;
import flyloft.doctor.Finding;
import flyloft.doctor.Finding.Result;
import flyloft.http.Json;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code puppetserver flyloft doctor} */
@Command(
    name = "doctor",
    description =
        "Checks this installation, says how to fix it, and changes nothing. Exits with 1 on a"
            + " failure.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class DoctorCommand implements Callable<Integer> {
  private static final String LINE = "%-8s %-12s %s%n";

  @ParentCommand private Main main;
  @Spec private CommandSpec command;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Override
  public Integer call() {
    List<Finding> findings = Doctor.examine(main.confd(), Clock.systemUTC());
    boolean ok = count(findings, Result.FAILURE) == 0;
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      out.println(asJson(findings, ok).toPrettyString());
    } else {
      print(out, findings);
    }
    return ok ? 0 : 1;
  }

  private static ObjectNode asJson(List<Finding> findings, boolean ok) {
    ObjectNode report = Json.MAPPER.createObjectNode().put("ok", ok);
    ArrayNode list = report.putArray("findings");
    for (Finding finding : findings) {
      list.addObject()
          .put("check", finding.check())
          .put("result", finding.result().label())
          .put("message", finding.message())
          .put("fix", finding.fix());
    }
    return report;
  }

  private static void print(PrintWriter out, List<Finding> findings) {
    for (Finding finding : findings) {
      out.printf(LINE, finding.result().label(), finding.check(), finding.message());
      if (!finding.fix().isEmpty()) {
        out.printf(LINE, "", "", "Fix: " + finding.fix());
      }
    }
    out.printf(
        "%nFailures: %d. Warnings: %d. Skipped: %d.%n",
        count(findings, Result.FAILURE),
        count(findings, Result.WARNING),
        count(findings, Result.SKIPPED));
  }

  private static long count(List<Finding> findings, Result result) {
    return findings.stream().filter(finding -> finding.result() == result).count();
  }
}
