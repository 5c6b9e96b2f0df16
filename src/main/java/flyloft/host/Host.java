package flyloft.host;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Flyloft asks of the running Puppet Server. The shim implements it. */
public interface Host {
  /** All of conf.d, as nested maps with string keys. */
  Map<String, Object> config();

  /** Runs {@code code-id-command}; null when none is set. */
  @Nullable String codeId(String environment);
}
