package flyloft.ca.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.ca.enrol.Events;
import flyloft.http.Problem;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Lets each address make a minute's share of anonymous requests at once, and no more on average.
 */
public final class RateLimit {
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  private final int perMinute;
  private final Events events;
  private final LongSupplier nanoTime;
  // When each address's requests so far will have been paid off.
  private final Cache<String, AtomicLong> paidUntil =
      Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

  public RateLimit(int perMinute, Events events, LongSupplier nanoTime) {
    this.perMinute = perMinute;
    this.events = events;
    this.nanoTime = nanoTime;
  }

  void admit(String address) {
    long now = nanoTime.getAsLong();
    long cost = MINUTE / perMinute;
    long before =
        paidUntil
            .get(address, unused -> new AtomicLong(now))
            .getAndUpdate(
                until ->
                    until - now + cost > MINUTE ? until : now + Math.max(0, until - now) + cost);
    long excess = before - now + cost - MINUTE;
    if (excess > 0) {
      events.count(Events.Event.LIMITED);
      throw Problem.tooManyRequests(
          "This address may make %d anonymous requests a minute (flyloft.ca.limits.anonymous-per-minute)"
              .formatted(perMinute),
          Duration.ofNanos(excess).plusSeconds(1));
    }
  }
}
