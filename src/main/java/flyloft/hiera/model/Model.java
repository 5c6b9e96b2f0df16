package flyloft.hiera.model;

/**
 * A key's model, as it is stored.
 *
 * @param definition the schema's JSON, the plugin's name, or the type with its aliases resolved
 * @param origin for a derived type, the environment whose code gave it; otherwise empty
 */
public record Model(Kind kind, String definition, String origin) {
  public enum Kind {
    SCHEMA,
    PLUGIN,
    TYPE
  }
}
