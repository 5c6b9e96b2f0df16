package flyloft.notify;

import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Gives a test its servers and receivers, and stops them. */
abstract class NotifyFixture {
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  <T extends AutoCloseable> T closing(T part) {
    parts.push(part);
    return part;
  }

  MockReceiver receiver() {
    return closing(new MockReceiver());
  }

  /** {@code receivers} is the inside of {@code notify.receivers}, with a %s for each mock's URL. */
  static Settings settings(String receivers, MockReceiver... mocks) {
    Object[] urls = Stream.of(mocks).map(mock -> '"' + mock.url("/in?key=hidden") + '"').toArray();
    return TestPostgres.settings("notify.receivers {\n" + receivers.formatted(urls) + "\n}");
  }

  Site site(Settings settings) {
    return site(settings, Map.of());
  }

  Site site(Settings settings, Map<String, String> puppetConf) {
    return closing(new Site(settings, Site.puppet(puppetConf)));
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!parts.isEmpty()) {
      parts.pop().close();
    }
  }
}
