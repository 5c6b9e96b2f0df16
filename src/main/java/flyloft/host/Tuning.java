package flyloft.host;

import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.config.Settings;
import java.security.Provider;
import java.security.Security;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts the host's own costs, which are nearly all of a run once the compile is gone. */
public final class Tuning {
  private static final Logger LOG = LoggerFactory.getLogger(Tuning.class);
  private static final String CORRETTO = "AmazonCorrettoCryptoProvider";

  private Tuning() {}

  /** Puts the native provider first, if it is wanted, lies beside the jar, and loads here. */
  public static void chooseTlsProvider(Settings settings) {
    Security.removeProvider(CORRETTO);
    if (!settings.flag("tuning.native-tls")) {
      return;
    }
    try {
      Class<?> type = Class.forName("com.amazon.corretto.crypto.provider." + CORRETTO);
      Provider provider = (Provider) type.getField("INSTANCE").get(null);
      type.getMethod("assertHealthy").invoke(provider);
      Security.insertProviderAt(provider, 1);
    } catch (ReflectiveOperationException | LinkageError e) {
      LOG.info("TLS uses the JDK's slower cryptography, as the Corretto provider did not load", e);
    }
  }

  /**
   * Remembers a pure function's answer for each argument, for as long as that very object lives.
   */
  public static <K, V> Function<K, V> memoize(Function<K, V> function) {
    return Caffeine.newBuilder().weakKeys().executor(Runnable::run).<K, V>build(function::apply)
        ::get;
  }

  /** A map for many threads, which keeps only its most useful entries. */
  public static <K, V> Map<K, V> boundedMap(long size) {
    return Caffeine.newBuilder().maximumSize(size).executor(Runnable::run).<K, V>build().asMap();
  }
}
