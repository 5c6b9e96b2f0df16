package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.catalog.CatalogDiff.ParameterChange;
import flyloft.catalog.CatalogDiff.ResourceChange;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The latest mismatches, kept for study. */
public final class Mismatches {
  private static final int MOST_RESOURCES = 50;
  private static final int MOST_PARAMETERS = 20;
  private static final int LONGEST_TEXT = 1000;
  private static final int CONTEXT = 100;

  private final Database database;
  private final MismatchStore store;
  private final Secrets secrets;

  public Mismatches(Database database, Keyring keyring, Secrets secrets) {
    this.database = database;
    this.secrets = secrets;
    store = new MismatchStore(keyring);
  }

  /** Takes what is already redacted. Gives the id, unless the node has been deleted. */
  Optional<Long> evictAndKeep(
      String certname,
      String environment,
      String server,
      boolean served,
      CatalogDiff diff,
      String error) {
    CatalogDiff shortened =
        rewritten(diff, text -> excerpt(text, 0), Mismatches::aroundFirstDifference);
    var finding = new MismatchStore.Finding(shortened, excerpt(error, 0));
    int resources = diff.resources().size();
    return database.transaction(
        tx -> {
          CacheDropStore.drop(tx, NodeScope.ALL, certname, environment);
          AuditStore.add(
              tx, Actor.SYSTEM, "cache.mismatch", certname, Map.of("environment", environment));
          return store.add(tx, certname, environment, server, served, resources, finding);
        });
  }

  /** The newest first, from below that id. */
  public List<Mismatch> list(NodeScope scope, long below, int limit) {
    return database.query(db -> store.list(db, scope, below, limit));
  }

  /** It is redacted again, for the secrets that have become known since. */
  public Mismatch.Details get(NodeScope scope, long id) {
    Mismatch.Details kept =
        database
            .query(db -> store.find(db, scope, id))
            .orElseThrow(() -> Problem.notFound("There is no mismatch " + id));
    Redactor redactor = secrets.current().redactor();
    UnaryOperator<ParameterChange> redact =
        change ->
            new ParameterChange(
                redactor.text(change.name()),
                redactor.data(change.before()),
                redactor.data(change.after()));
    return new Mismatch.Details(
        kept.mismatch(),
        rewritten(kept.diff(), redactor::text, redact),
        redactor.text(kept.error()));
  }

  private static CatalogDiff rewritten(
      CatalogDiff diff, UnaryOperator<String> title, UnaryOperator<ParameterChange> parameter) {
    return new CatalogDiff(
        diff.resources().stream()
            .limit(MOST_RESOURCES)
            .map(
                each ->
                    new ResourceChange(
                        each.change(),
                        each.type(),
                        title.apply(each.title()),
                        each.exported(),
                        each.parameters().stream().limit(MOST_PARAMETERS).map(parameter).toList()))
            .toList(),
        diff.reordered());
  }

  private static ParameterChange aroundFirstDifference(ParameterChange change) {
    String before = textOf(change.before());
    String after = textOf(change.after());
    if (Math.max(before.length(), after.length()) <= LONGEST_TEXT) {
      return change;
    }
    int same = 0;
    while (same < Math.min(before.length(), after.length())
        && before.charAt(same) == after.charAt(same)) {
      same++;
    }
    int from = Math.max(0, same - CONTEXT);
    return new ParameterChange(
        change.name(), excerpt(change.before(), from), excerpt(change.after(), from));
  }

  private static String textOf(JsonNode value) {
    return value.isTextual() ? value.asText() : value.toString();
  }

  private static JsonNode excerpt(JsonNode value, int from) {
    return value.isNull() ? value : TextNode.valueOf(excerpt(textOf(value), from));
  }

  private static String excerpt(String text, int from) {
    int to = Math.min(text.length(), from + LONGEST_TEXT);
    return (from > 0 ? "..." : "") + text.substring(from, to) + (to < text.length() ? "..." : "");
  }
}
