package flyloft.doctor;

import flyloft.db.Server;
import flyloft.db.ServerStore;
import flyloft.doctor.DiagnosisStore.Behind;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Whether the running servers have the same Flyloft and the same Puppet code, as they report. */
record CodeAgreement(Postgres postgres) {
  void check(Notes notes) {
    if (!postgres.tables().contains("code_served")) {
      throw new CannotTell("No server has started on this database.");
    }
    Handle db = postgres.session();
    List<Server> up = ServerStore.list(db).stream().filter(Server::up).toList();
    if (up.stream().map(Server::version).distinct().count() > 1) {
      List<String> versions = up.stream().map(it -> it.name() + " has " + it.version()).toList();
      notes.warn(
          "Flyloft's versions differ: " + String.join(", ", versions) + ".",
          "Finish the upgrade on every server.");
    }
    List<String> deploying = DiagnosisStore.deployingServers(db);
    if (deploying.isEmpty()) {
      if (up.size() > 1) {
        notes.skip("Only code that Flyloft deploys is compared, and deploys are off.");
      }
      notes.otherwiseOk(up.isEmpty() ? "No server is running." : "Only one server is running.");
      return;
    }
    for (Server server : up) {
      if (!deploying.contains(server.name())) {
        notes.warn(
            server.name() + " takes no part in deploys, so its code may differ.",
            "Set flyloft.deploy.enabled there.");
      }
    }
    for (Behind behind : DiagnosisStore.behind(db)) {
      if (behind.failed()) {
        notes.fail(
            behind.server() + " has failed to update " + behind.environment() + ".",
            "`puppetserver flyloft deploy status` says why. Correct that, and deploy again.");
      } else {
        notes.warn(
            behind.server() + " has yet to update " + behind.environment() + ".",
            "Wait for it, and watch `puppetserver flyloft deploy status`.");
      }
    }
    notes.otherwiseOk("Every running server has the deployed code.");
  }
}
