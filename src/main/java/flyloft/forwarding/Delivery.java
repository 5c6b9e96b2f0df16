package flyloft.forwarding;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.archive.Payload;
import flyloft.archive.PayloadStore;
import flyloft.archive.PuppetDb;
import flyloft.forwarding.QueueStore.Waiting;
import flyloft.http.Gzip;
import flyloft.inventory.CommandType;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** One command, ready to be posted. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Delivery(String command, String certname, Instant producedAt, byte[] gzipped) {
  /** The header that marks all that is forwarded. */
  static final String FORWARDED = "x-flyloft-forwarded";

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** {@code text} is for the log. */
  record Answer(int status, boolean isJson, String text) {
    /** PuppetDB explains its own 400 in JSON. Any other, such as a proxy's, would meet them all. */
    boolean refusesTheCommand() {
      return status == 413 || (status == 400 && isJson);
    }
  }

  /** Empty if there is no longer anything to send, as for a node that has been deleted. */
  static Optional<Delivery> of(Handle db, String destination, Waiting waiting) {
    return switch (waiting.command()) {
      case "replace_facts" ->
          stored(db, destination, waiting, PayloadStore.facts(db, waiting.certname()));
      case "replace_catalog" ->
          stored(db, destination, waiting, PayloadStore.catalog(db, waiting.certname()));
      default ->
          QueueStore.payload(db, destination, waiting.id())
              .map(
                  payload ->
                      new Delivery(
                          waiting.command(), waiting.certname(), waiting.producedAt(), payload));
    };
  }

  // If its place in the queue has gone, what was just read is newer, and must wait its turn.
  private static Optional<Delivery> stored(
      Handle db, String destination, Waiting waiting, Optional<Payload> payload) {
    return payload
        .filter(unused -> QueueStore.isWaiting(db, destination, waiting.id()))
        .map(
            it ->
                new Delivery(
                    waiting.command(), it.certname(), it.producedAt(), Gzip.compress(it.json())));
  }

  Answer postTo(PuppetDb destination) throws IOException {
    HttpURLConnection call =
        destination.open(
            "/pdb/cmd/v1?command=%s&version=%s&certname=%s&producer-timestamp=%s"
                .formatted(
                    command,
                    CommandType.named(command).version(),
                    URLEncoder.encode(certname, UTF_8),
                    URLEncoder.encode(producedAt.toString(), UTF_8)),
            TIMEOUT);
    call.setRequestProperty("Content-Type", "application/json");
    call.setRequestProperty("Content-Encoding", "gzip");
    call.setRequestProperty(FORWARDED, "true");
    call.setDoOutput(true);
    try (OutputStream body = call.getOutputStream()) {
      body.write(gzipped);
    }
    int status = call.getResponseCode();
    boolean isJson = String.valueOf(call.getContentType()).startsWith("application/json");
    return new Answer(status, isJson, PuppetDb.describeAnswer(call));
  }
}
