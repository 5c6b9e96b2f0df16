package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.archive.Rejection;
import flyloft.forwarding.Destination;
import flyloft.forwarding.QueueStore;
import flyloft.forwarding.QueueStore.Waiting;
import flyloft.http.Gzip;
import flyloft.notify.Receiver.Limits;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts one receiver's queue. Unlike HttpURLConnection, HttpClient can give up on a receiver that
 * stops reading or answers without end. Its threads end once it has been collected.
 */
final class Courier implements Destination {
  // Puppet Server adds the charset to what its processor asks for.
  private static final String YAML = "application/x-yaml; charset=UTF-8";
  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
  private static final Set<Integer> REFUSALS = Set.of(400, 409, 413, 422);
  private static final Set<Integer> PERHAPS_ITS_OWN = Set.of(404, 500);

  private final Receiver receiver;
  private final Target target;
  private @Nullable HttpClient client;

  Courier(Receiver receiver) {
    this.receiver = receiver;
    target = receiver.target();
  }

  @Override
  public String key() {
    return receiver.key();
  }

  @Override
  public Optional<Verdict> send(Handle db, Waiting waiting) throws IOException {
    Optional<byte[]> payload = QueueStore.payload(db, key(), waiting.id());
    if (payload.isEmpty()) {
      return Optional.empty();
    }
    int status = post(request(waiting, Gzip.expand(payload.get())));
    String why = "it answered " + status;
    if (status / 100 == 2) {
      return Optional.of(new Verdict(Outcome.SENT, why));
    } else if (REFUSALS.contains(status)) {
      return Optional.of(new Verdict(Outcome.REFUSED, why));
    } else if (PERHAPS_ITS_OWN.contains(status)) {
      QueueStore.postpone(db, key(), waiting.id());
      return Optional.of(new Verdict(Outcome.FAILED, why));
    }
    throw new IOException(why);
  }

  private HttpRequest request(Waiting waiting, byte[] json) {
    boolean yaml =
        receiver.format() == Receiver.Format.YAML
            && waiting.command().equals(Topic.REPORT.toString());
    byte[] body = yaml ? ReportYaml.of(json) : json;
    // The time keeps it unique after a restore, and among clusters that share a receiver.
    String id =
        UUID.nameUUIDFromBytes(
                (key() + " " + waiting.id() + " " + waiting.producedAt()).getBytes(UTF_8))
            .toString();
    long now = Instant.now().getEpochSecond();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(target.url())
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .header("User-Agent", "Flyloft")
            .header("Content-Type", yaml ? YAML : "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", Long.toString(now));
    target.signer().ifPresent(it -> request.header("webhook-signature", it.sign(id, now, body)));
    target.headers().forEach(request::setHeader);
    return request.build();
  }

  private int post(HttpRequest request) throws IOException {
    Future<HttpResponse<Void>> answer =
        client().sendAsync(request, HttpResponse.BodyHandlers.discarding());
    long millis = target.timeout().toMillis();
    try {
      return answer.get(millis, TimeUnit.MILLISECONDS).statusCode();
    } catch (TimeoutException e) {
      throw new IOException("it gave no answer within " + millis + " ms", e);
    } catch (ExecutionException e) {
      throw new IOException(
          e.getCause() instanceof ConnectException
              ? "cannot connect to " + target.origin()
              : Rejection.printable(String.valueOf(e.getCause())),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the server is stopping");
    } finally {
      answer.cancel(true);
    }
  }

  private HttpClient client() throws IOException {
    SSLContext tls = target.tls().context();
    if (client == null || !client.sslContext().equals(tls)) {
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(target.timeout())
              .sslContext(tls)
              .build();
    }
    return client;
  }

  @Override
  public int trim(Handle db, long waiting) {
    Limits limits = receiver.limits();
    int dropped = QueueStore.dropBeyond(db, key(), limits.count(), limits.bytes(), limits.age());
    if (dropped > 0) {
      LOG.error(
          "Dropped {} entries for {}: see its max-waiting, max-size and max-age", dropped, key());
    }
    return dropped;
  }

  @Override
  public void note(Handle db, Verdict verdict, int count) {
    ReceiverStore.note(db, receiver.name(), verdict, count);
  }
}
