package flyloft.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Imports a running PuppetDB by short queries, node by node. Its own archive would not do: that has
 * neither packages nor inactive nodes' marks, cannot be resumed, and looks whole when the export
 * has failed, as 7.12's does as soon as one node is deactivated.
 */
record LiveImport(PuppetDb source, Import run) {
  private static final String NODES = "The list of nodes";
  private static final int REPORTS_AT_ONCE = 50;
  // "inactive" would leave out the nodes that are due to be purged.
  private static final List<String> ANY_STATE = List.of("=", "node_state", "any");
  private static final List<String> ANY_TYPE = List.of("=", "type", "any");

  void all() throws IOException {
    // PuppetDB would not keep an answer open for as long as the import takes.
    Path list = Files.createTempFile("flyloft-nodes", ".json");
    list.toFile().deleteOnExit();
    try {
      try (InputStream nodes = nodes();
          OutputStream out = Files.newOutputStream(list)) {
        nodes.transferTo(out);
      }
      importAll(list);
    } finally {
      Files.delete(list);
    }
    try (InputStream nodes = nodes()) {
      Rows.forEach(nodes, NODES, run::markIfInactiveSince);
    }
  }

  private InputStream nodes() throws IOException {
    return source.query("nodes", ANY_STATE, "&include_facts_expiration=true");
  }

  private void importAll(Path list) throws IOException {
    long total = forEachIn(list, node -> {});
    AtomicLong done = new AtomicLong();
    try (Lanes lanes = new Lanes()) {
      forEachIn(
          list,
          node ->
              lanes.run(
                  node.path("certname").asText(),
                  0,
                  () -> {
                    importNode(node);
                    run.reached(done.incrementAndGet(), total);
                  }));
      lanes.finish();
    }
  }

  private static long forEachIn(Path list, Consumer<ObjectNode> each) throws IOException {
    try (InputStream in = Files.newInputStream(list)) {
      return Rows.forEach(in, NODES, each);
    }
  }

  private void importNode(ObjectNode node) {
    String certname = node.path("certname").asText();
    run.markIfInactive(node);
    if (node.hasNonNull("expires_facts_updated")) {
      run.store("expiration of " + certname, Folder.EXPIRATIONS, WireForms.expiration(node));
    }
    copy(certname, "catalogs", "", Folder.CATALOGS, WireForms::catalog);
    copy(certname, "factsets", "&include_package_inventory=true", Folder.FACTS, WireForms::facts);
    copy(certname, "catalog-inputs", "", Folder.CATALOG_INPUTS, row -> row);
    copyReports(certname);
  }

  private void copy(
      String certname, String route, String more, Folder folder, UnaryOperator<ObjectNode> wire) {
    List<?> query = List.of("and", ANY_STATE, List.of("=", "certname", certname));
    String entry = route + " of " + certname;
    ask(entry, route, query, more, row -> run.store(entry, folder, wire.apply(row)));
  }

  // Reports are nearly all of the work, so those that are known are not fetched.
  private void copyReports(String certname) {
    String entry = "reports of " + certname;
    List<?> own = List.of("and", ANY_TYPE, List.of("=", "certname", certname));
    Set<String> known = run.reportHashes(certname);
    List<JsonNode> wanted = new ArrayList<>();
    ask(
        entry,
        "reports",
        List.of("extract", List.of("hash"), own),
        "",
        row -> {
          if (known.contains(row.path("hash").asText())) {
            run.skip();
          } else {
            wanted.add(row.path("hash"));
          }
        });
    for (int from = 0; from < wanted.size(); from += REPORTS_AT_ONCE) {
      List<?> hashes = wanted.subList(from, Math.min(wanted.size(), from + REPORTS_AT_ONCE));
      ask(
          entry,
          "reports",
          List.of("and", own, List.of("in", "hash", List.of("array", hashes))),
          "",
          row ->
              run.store(
                  "report " + row.path("hash").asText() + " of " + certname,
                  Folder.REPORTS,
                  WireForms.report(row)));
    }
  }

  private void ask(
      String entry, String route, List<?> query, String more, Consumer<ObjectNode> each) {
    try (InputStream answer = source.query(route, query, more)) {
      Rows.forEach(answer, "PuppetDB's answer", each);
    } catch (Problem problem) {
      run.rejectUnlessOutage(entry, problem);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
