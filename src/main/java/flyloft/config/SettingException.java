package flyloft.config;

/** A setting that Flyloft cannot start with. The message names it. */
public final class SettingException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The name is as written inside the {@code flyloft} block, such as {@code database.url}. */
  public SettingException(String name, String complaint) {
    super("Wrong setting flyloft." + name + ": " + complaint);
  }
}
