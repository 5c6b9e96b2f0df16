package flyloft.bench;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.jobs.JobServer;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Job agents that say what the real one says, and run nothing. One thread listens for them all. A
 * stream that ends is an error, as none reconnects.
 */
final class JobFleet {
  private static final String REPORT =
      """
      {"stdout": {"from": 0, "to": 5, "text": "pong\\n"}, "stderr": {"from": 0, "to": 0, "text": ""},
       "end": {"state": "succeeded", "exit_code": 0, "message": "", "cut": false}}
      """;

  private record Agent(Caller caller, HeldStream stream, UUID process) {}

  private final URI server;
  private final Selector selector = Selector.open();
  private final BlockingQueue<Agent> rung = new LinkedBlockingQueue<>();
  private final AtomicInteger calls = new AtomicInteger();
  private final CompletableFuture<Void> listening;
  private volatile boolean leaving;

  JobFleet(URI server) throws IOException {
    this.server = server;
    listening = CompletableFuture.runAsync(this::listen, work -> new Thread(work).start());
  }

  void connect(Caller caller) {
    try {
      HeldStream stream = new HeldStream(server, caller.tls(), JobServer.ROOT + "/events");
      stream.listen(selector, new Agent(caller, stream, UUID.randomUUID()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void listen() {
    try (selector) {
      while (!leaving) {
        selector.select(key -> hear((Agent) key.attachment()));
      }
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void hear(Agent agent) {
    try {
      if (agent.stream.read().contains("event: work")) {
        rung.add(agent);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Answers rings, each on a new connection, until one of them has brought a run. */
  void doOneRun() {
    for (boolean done = false; !done; ) {
      Agent agent = nextRung();
      calls.incrementAndGet();
      try (Connection connection = agent.caller.connect()) {
        String claim = "{\"process\": \"" + agent.process + "\"}";
        for (JsonNode run : post(connection, "/claims", claim).path("runs")) {
          post(connection, "/runs/" + run.path("token").asText(), REPORT);
          done = true;
        }
      }
    }
  }

  private Agent nextRung() {
    try {
      Agent agent = rung.poll(60, SECONDS);
      listening.getNow(null);
      if (agent == null) {
        throw new IllegalStateException("no agent was rung for a minute");
      }
      return agent;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  // A 503 has waited for its turn already.
  private static JsonNode post(Connection connection, String path, String body) {
    Call call = Call.post(JobServer.ROOT + path, "application/json", body);
    Reply reply = connection.send(call);
    for (int tries = 1; reply.status() == 503 && tries < 10; tries++) {
      reply = connection.send(call);
    }
    return reply.orThrow().json();
  }

  /** How many connections were made to answer a ring. */
  int calls() {
    return calls.get();
  }

  /** Fails if any stream had ended before. */
  void leave() {
    leaving = true;
    selector.wakeup();
    listening.join();
  }
}
