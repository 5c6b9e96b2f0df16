package flyloft.ca.enrol;

import flyloft.audit.Actor;
import org.jdbi.v3.core.Handle;

/** The inventory, as far as the CA changes it. */
@FunctionalInterface
public interface NodeData {
  /** For those who clean no certificate. */
  NodeData UNTOUCHED = (tx, actor, certname) -> {};

  void deactivateIfKnown(Handle tx, Actor actor, String certname);
}
