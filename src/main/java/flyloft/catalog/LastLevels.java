package flyloft.catalog;

import flyloft.db.Database;
import flyloft.hiera.lookup.Questions;
import flyloft.secrets.Keyring;
import java.util.Map;

/** Only a compile knows the variables that manifests set, and its trace keeps those of levels. */
public final class LastLevels {
  private LastLevels() {}

  /** The text of each expression in Hiera's levels, by the node's newest cached catalog. */
  public static Map<String, String> variables(Database database, Keyring keyring, String node) {
    return database.query(db -> new CachedCatalogStore(keyring).newest(db, node)).stream()
        .flatMap(catalog -> catalog.inputs().stream())
        .filter(input -> input.type().equals(Input.Type.HIERA.label))
        .findFirst()
        .map(input -> Questions.lastVariables(input.keys()))
        .orElse(Map.of());
  }
}
