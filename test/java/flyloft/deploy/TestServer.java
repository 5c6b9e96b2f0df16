package flyloft.deploy;

import static org.awaitility.Awaitility.await;

import flyloft.config.Settings;
import flyloft.db.Cluster;
import flyloft.endpoints.Services;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server's part in deploys, with real git and r10k, but without Puppet. */
final class TestServer implements Compilers, AutoCloseable {
  final Path home;
  final Path environments;

  /** "flush ENVIRONMENT", between "lock" and "unlock" if the JRubies were held. */
  final List<String> calls = new CopyOnWriteArrayList<>();

  final Deployer deployer;
  private final Cluster cluster;

  /** {@code hocon} is the inside of the deploy block. */
  TestServer(Services services, Path home, String hocon) {
    this.home = home;
    environments = home.resolve("environments");
    try {
      Files.createDirectories(environments);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String name = home.getFileName().toString();
    Settings settings =
        Settings.parse(
            "deploy { enabled: true, user: nobody, dir: \"%s/deploy\"\n%s\n}"
                .formatted(home, hocon));
    Map<String, String> puppet = Map.of("certname", name, "environmentpath", environments + ":/x");
    cluster = new Cluster(services.database(), name, "1.0.0", () -> "key");
    deployer =
        new Deployer(
            new Deploys(
                DeploySettings.from(settings), services.database(), services.inventory().secrets()),
            new PuppetSettings(puppet, Set.of(), Map.of(), Map.of(), ""),
            this);
    deployer.start(cluster);
  }

  static Deploy ended(Services services, long id) {
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> services.deploys().get(id).finishedAt() != null);
    return services.deploys().withOutput(id);
  }

  /** What it serves at a path that starts with the environment, or "missing". */
  String read(String path) {
    try {
      return Files.readString(environments.resolve(path));
    } catch (IOException e) {
      return "missing";
    }
  }

  @Override
  public boolean whileIdle(Duration patience, Runnable work) {
    calls.add("lock");
    work.run();
    return calls.add("unlock");
  }

  @Override
  public void flush(String environment) {
    calls.add("flush " + environment);
  }

  @Override
  public void close() {
    deployer.close();
    cluster.close();
  }
}
