package flyloft.http;

/** Something whose version is its ETag. */
public interface Versioned {
  long version();
}
