package flyloft.ca;

import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.sandbox.Reply;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test its servers, and stops them. */
abstract class CaFixture {
  @TempDir Path dir;
  private final List<TestServer> servers = new ArrayList<>();

  /** Not yet started, on a database of its own. */
  TestServer server(String flyloftConf) {
    return server(TestPostgres.settings(flyloftConf));
  }

  TestServer server(Settings settings) {
    TestServer server = new TestServer(settings, dir.resolve("server" + (servers.size() + 1)));
    servers.add(server);
    return server;
  }

  /** Not yet started, on the same database. */
  TestServer beside(TestServer other) {
    return server(other.settings);
  }

  OpenSsl openssl(TestServer server) {
    return new OpenSsl(dir, server.send(CaCalls.certificate("ca")).text());
  }

  Path script(String name, String body) {
    Path file = TestCadir.write(dir.resolve(name), "#!/bin/sh\n" + body + "\n");
    file.toFile().setExecutable(true);
    return file;
  }

  /** The status and the body. */
  static String answer(Reply reply) {
    return reply.status() + " " + reply.text();
  }

  static <T> List<T> atOnce(int count, IntFunction<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<CompletableFuture<T>> all =
          IntStream.range(0, count)
              .mapToObj(index -> CompletableFuture.supplyAsync(() -> work.apply(index), threads))
              .toList();
      return all.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdownNow();
    }
  }

  @AfterEach
  void stopServers() {
    servers.forEach(TestServer::close);
  }
}
