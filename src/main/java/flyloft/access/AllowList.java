package flyloft.access;

import java.util.List;
import java.util.Locale;

/** A list of certificates that may call one family of routes, as in Puppet Enterprise. */
public enum AllowList {
  CA(Permission.CERTIFICATES_READ, Permission.CERTIFICATES_WRITE),
  CLASSIFIER(Permission.GROUPS_READ, Permission.GROUPS_WRITE),
  PUPPETDB(Permission.NODES_READ, Permission.NODES_WRITE);

  private final Permission reading;
  private final Permission writing;

  AllowList(Permission reading, Permission writing) {
    this.reading = reading;
    this.writing = writing;
  }

  /** The most that a certificate on it can have. */
  List<Permission> permissions() {
    return List.of(reading, writing);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
