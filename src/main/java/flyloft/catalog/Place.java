package flyloft.catalog;

/**
 * Where in the code something happened. Each part is {@code file:line}, or empty. A file of the
 * environment is named from the environment's directory, and any other by its absolute path.
 *
 * @param ruby the line of a function, library or ERB template
 * @param manifest the line of Puppet code that did it, or that called the Ruby
 */
public record Place(String ruby, String manifest) {
  public static final Place NOWHERE = new Place("", "");

  /** Such as "at m/lib/f.rb:3, called at m/manifests/init.pp:9"; empty if nothing is known. */
  public String describe() {
    if (ruby.isEmpty() || manifest.isEmpty()) {
      return equals(NOWHERE) ? "" : "at " + ruby + manifest;
    }
    return "at " + ruby + ", called at " + manifest;
  }
}
