package flyloft.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.code.CodeSnapshot;
import flyloft.code.Environments;
import flyloft.code.Stat;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.Protocol;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.Stock;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The routes {@code file_metadata}, {@code file_metadatas} and {@code file_content}. */
public final class FileRoutes {
  static final String BINARY = "application/octet-stream";
  static final int BUFFER_SIZE = 64 * 1024;

  private interface Answer {
    Response to(FileRequest request) throws IOException;
  }

  /** The media types are those for which Puppet would give the same answer. */
  private record Route(Set<String> params, Set<String> mediaTypes, Answer answer) {}

  private record Asked(String query, Set<String> known) {}

  // A whole fleet sends the same few queries.
  private final Cache<Asked, FileQuery> queries =
      Caffeine.newBuilder().maximumSize(512).executor(Runnable::run).build();
  private final PuppetSettings puppet;
  private final Environments environments;
  private final Mounts mounts;
  private final MetadataWriter writer;
  private final Listings listings;

  public FileRoutes(PuppetSettings puppet, Environments environments) {
    this.puppet = puppet;
    this.environments = environments;
    mounts = new Mounts(puppet);
    writer = new MetadataWriter(new Checksums(environments.hashes()), ProcessOwner.current());
    listings = new Listings(writer);
  }

  public void register(AgentRouter router) {
    Set<String> json =
        puppet.get("preferred_serialization_format").equals("json")
            ? Set.of("application/json", "*/*")
            : Set.of("application/json");
    add(
        router,
        "file_metadata",
        "file_metadata",
        new Route(FileQuery.METADATA_PARAMS, json, this::metadata));
    add(
        router,
        "file_metadatas",
        "file_metadata",
        new Route(FileQuery.METADATA_PARAMS, json, listings::answer));
    add(
        router,
        "file_content",
        "file_content",
        new Route(FileQuery.CONTENT_PARAMS, Set.of(BINARY, "*/*"), FileRoutes::content));
  }

  private void add(AgentRouter router, String name, String indirection, Route route) {
    if (puppet.terminus(indirection).equals("file_server")
        && puppet.terminus(indirection + ".cache").isEmpty()) {
      router.add("GET", name, (request, key, stock) -> answerOrPassOn(route, request, key, stock));
    } else {
      router.add("GET", name, (request, key, stock) -> stock.passOn("terminus"));
    }
  }

  private Response answerOrPassOn(Route route, Request request, String key, Stock stock) {
    try {
      return answer(route, request, FileKey.parse(key));
    } catch (LeftToPuppet left) {
      return stock.passOn(left.reason());
    } catch (InvalidPathException e) {
      return stock.passOn(LeftToPuppet.path().reason());
    } catch (IOException e) {
      return stock.passOn(LeftToPuppet.unservable().reason());
    }
  }

  private Response answer(Route route, Request request, FileKey key) throws IOException {
    if (!route.mediaTypes().contains(Protocol.preferredType(request))) {
      throw LeftToPuppet.format();
    }
    // The host adds a form's fields to the parameters, even for a GET.
    if (request.header("content-type").contains("x-www-form-urlencoded")) {
      throw LeftToPuppet.parameter();
    }
    FileQuery query =
        queries.get(
            new Asked(request.query(), route.params()),
            asked -> FileQuery.parse(asked.query(), asked.known(), puppet.get("digest_algorithm")));
    CodeSnapshot code = environments.snapshot(query.environment()).orElse(null);
    if (code == null) {
      if (environments.exists(query.environment())) {
        throw LeftToPuppet.environment();
      }
      return Protocol.unknownEnvironment(query.environment());
    }
    Mount mount = mounts.named(key.mount()).orElseThrow(LeftToPuppet::mount);
    return route.answer().to(new FileRequest(request, key, query, mount, code));
  }

  private Response metadata(FileRequest request) throws IOException {
    ServerPath path = request.find().orElseThrow(() -> notFound("file_metadata", request));
    return Response.of(200, Json.CONTENT_TYPE, writer.one(path, request.query()));
  }

  private static Response content(FileRequest request) throws IOException {
    Path file = request.find().orElseThrow(() -> notFound("file_content", request)).onDisk();
    Stat stat =
        Stat.of(file).filter(s -> s.kind() == Stat.Kind.FILE).orElseThrow(LeftToPuppet::unservable);
    InputStream bytes =
        new BufferedInputStream(
            Files.newInputStream(file), (int) Math.min(BUFFER_SIZE, stat.size() + 1));
    // No length is promised, since the file may grow or shrink while it is sent.
    return new Response(200, Map.of("Content-Type", BINARY), bytes);
  }

  private static Problem notFound(String what, FileRequest request) {
    return Problem.notFound("Could not find " + what + " " + request.key().text());
  }
}
