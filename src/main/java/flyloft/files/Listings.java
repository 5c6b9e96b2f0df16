package flyloft.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.code.CodeSnapshot;
import flyloft.files.Fileset.Member;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.zip.GZIPOutputStream;

/**
 * Answers to {@code file_metadatas}. One that describes only an environment's own files is kept,
 * also gzipped, and holds for as long as the environment's snapshot does.
 */
final class Listings {
  private static final long MAX_BYTES = 32L << 20;
  private static final int OVERHEAD_BYTES = 512;

  private record Key(FileKey file, FileQuery query) {}

  private record Kept(WeakReference<CodeSnapshot> code, byte[] json, byte[] gzipped) {
    Response response(boolean gzip) {
      return gzip
          ? Response.of(200, Json.CONTENT_TYPE, gzipped)
              .withHeader("Content-Encoding", "gzip")
              .withHeader("Vary", "Accept-Encoding")
          : Response.of(200, Json.CONTENT_TYPE, json);
    }
  }

  private final MetadataWriter writer;
  private final Cache<Key, Kept> kept =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .weigher(Listings::weight)
          .executor(Runnable::run)
          .build();

  Listings(MetadataWriter writer) {
    this.writer = writer;
  }

  Response answer(FileRequest request) throws IOException {
    boolean gzip = request.http().acceptsGzip();
    CodeSnapshot code = request.code();
    boolean keepable = isKeepable(request);
    Key key = new Key(request.key(), request.query());
    Kept known = keepable ? kept.getIfPresent(key) : null;
    if (known != null && known.code().refersTo(code)) {
      return known.response(gzip);
    }
    Mount.Roots roots = request.search();
    if (roots.paths().isEmpty()) {
      throw Problem.notFound(
          "Could not find instances in file_metadata with '" + request.key().text() + "'");
    }
    FileQuery query = roots.standIn() ? request.query().withoutRecursion() : request.query();
    Collection<Member> members = new Fileset(query).merge(roots.paths());
    byte[] json = writer.many(members, query);
    if (!keepable || !members.stream().allMatch(member -> code.covers(member.path()))) {
      return Response.of(200, Json.CONTENT_TYPE, json);
    }
    // If a file changed meanwhile, this snapshot is never handed out again.
    Kept fresh = new Kept(new WeakReference<>(code), json, gzip(json));
    kept.put(key, fresh);
    return fresh.response(gzip);
  }

  /** A file's ctime also moves when it gains a hard link, of which no event tells. */
  private static boolean isKeepable(FileRequest request) {
    return !(request.mount() instanceof DirectoryMount)
        && request.query().checksumType() != ChecksumType.CTIME;
  }

  private static int weight(Key key, Kept answer) {
    return OVERHEAD_BYTES
        + key.toString().length()
        + answer.json().length
        + answer.gzipped().length;
  }

  private static byte[] gzip(byte[] json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json);
    }
    return bytes.toByteArray();
  }
}
