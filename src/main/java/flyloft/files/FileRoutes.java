package flyloft.files;

import flyloft.code.CodeSnapshot;
import flyloft.code.Environments;
import flyloft.code.Stat;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.AgentRoute;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.PuppetSettings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The routes {@code file_metadata}, {@code file_metadatas} and {@code file_content}. */
public final class FileRoutes {
  static final String BINARY = "application/octet-stream";
  static final int BUFFER_SIZE = 64 * 1024;

  private interface Route {
    Response answer(Request request, String key) throws IOException;
  }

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
    router.add("GET", "file_metadata", orPassOn("file_metadata", this::metadata));
    router.add("GET", "file_metadatas", orPassOn("file_metadata", this::listing));
    router.add("GET", "file_content", orPassOn("file_content", this::content));
  }

  private AgentRoute orPassOn(String indirection, Route route) {
    boolean stockTerminus =
        puppet.terminus(indirection).equals("file_server")
            && puppet.terminus(indirection + ".cache").isEmpty();
    return (request, key, stock) -> {
      LeftToPuppet left;
      try {
        if (!stockTerminus) {
          throw LeftToPuppet.terminus();
        }
        return route.answer(request, key);
      } catch (LeftToPuppet e) {
        left = e;
      } catch (InvalidPathException e) {
        left = LeftToPuppet.path();
      } catch (IOException e) {
        left = LeftToPuppet.unservable();
      }
      return stock.passOn(left.reason());
    };
  }

  private Response metadata(Request request, String key) throws IOException {
    requireJson(request);
    FileRequest file = understand(request, key, FileQuery.METADATA_PARAMS);
    ServerPath path =
        file.find().orElseThrow(() -> Problem.notFound("Could not find file_metadata " + key));
    return Response.of(200, Json.CONTENT_TYPE, writer.one(path, file.query()));
  }

  private Response listing(Request request, String key) throws IOException {
    requireJson(request);
    return listings
        .answer(understand(request, key, FileQuery.METADATA_PARAMS), request.acceptsGzip())
        .orElseThrow(
            () -> Problem.notFound("Could not find instances in file_metadata with '" + key + "'"));
  }

  private Response content(Request request, String key) throws IOException {
    if (!firstAccepted(request).equals(BINARY) && !firstAccepted(request).equals("*/*")) {
      throw LeftToPuppet.format();
    }
    Path file =
        understand(request, key, FileQuery.CONTENT_PARAMS)
            .find()
            .orElseThrow(() -> Problem.notFound("Could not find file_content " + key))
            .onDisk();
    Stat stat =
        Stat.of(file).filter(s -> s.kind() == Stat.Kind.FILE).orElseThrow(LeftToPuppet::unservable);
    // No length is promised, since the file may grow or shrink while it is sent.
    int buffer = (int) Math.min(BUFFER_SIZE, stat.size() + 1);
    return new Response(
        200,
        Map.of("Content-Type", BINARY),
        new BufferedInputStream(Files.newInputStream(file), buffer));
  }

  private FileRequest understand(Request request, String key, Set<String> params) {
    // The host adds a form's fields to the parameters, even for a GET.
    if (request.header("content-type").contains("x-www-form-urlencoded")) {
      throw LeftToPuppet.parameter();
    }
    FileQuery query = FileQuery.parse(request.query(), params, puppet.get("digest_algorithm"));
    FileKey file = FileKey.parse(key);
    CodeSnapshot code = environment(query.environment());
    Mount mount = mounts.named(file.mount()).orElseThrow(LeftToPuppet::mount);
    return new FileRequest(file, query, mount, code, request.client().name());
  }

  private CodeSnapshot environment(String name) {
    return environments
        .snapshot(name)
        .orElseThrow(
            () ->
                environments.exists(name)
                    ? LeftToPuppet.environment()
                    : Problem.notFound("Could not find environment '" + name + "'"));
  }

  private void requireJson(Request request) {
    String type = firstAccepted(request);
    if (!type.equals("application/json")
        && !(type.equals("*/*") && puppet.get("preferred_serialization_format").equals("json"))) {
      throw LeftToPuppet.format();
    }
  }

  /** With its parameters, since Puppet does not know a type that has any. */
  private static String firstAccepted(Request request) {
    return request.header("accept").split(",", 2)[0].strip();
  }
}
