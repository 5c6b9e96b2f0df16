package flyloft.host;

import flyloft.catalog.IdleJRubies;
import flyloft.catalog.Programs;
import flyloft.deploy.Compilers;
import java.util.Map;

/** What Flyloft asks of the running Puppet Server. The shim implements it. */
public interface Host extends Programs {
  /** All of conf.d, as nested maps with string keys. */
  Map<String, Object> config();

  IdleJRubies jrubies();

  Compilers compilers();

  /** How many threads Jetty may have for the requests of agents. */
  int webThreads();
}
