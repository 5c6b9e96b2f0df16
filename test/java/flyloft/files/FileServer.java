package flyloft.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.code.Environments;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.PuppetSettings;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The file routes without a host. */
final class FileServer implements AutoCloseable {
  /** The status that stands for whatever Puppet would have answered. */
  static final int PASSED_ON = 599;

  private final AgentRouter router = new AgentRouter(new PrometheusRegistry());
  private final Environments environments;

  FileServer(PuppetSettings puppet, Path codeContentCommand) {
    environments = new Environments(puppet);
    new FileRoutes(puppet, environments).register(router);
    new StaticContent(
            Map.of("versioned-code", Map.of("code-content-command", codeContentCommand.toString())))
        .register(router);
  }

  /** Prepares the path as the host does, except that it lets every path through. */
  Response open(Call call) {
    String[] target = call.target().split("\\?", 2);
    String path = URLDecoder.decode(target[0].replaceAll(";[^/]*", "").replace("+", "%2B"), UTF_8);
    Map<String, String> headers = new HashMap<>();
    call.headers().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    return router.handle(
        new Request(
            call.method(),
            path.replaceAll("/+", "/"),
            target.length > 1 ? target[1] : "",
            headers,
            InputStream.nullInputStream(),
            new Client(FileFixture.NODE, true, null, "127.0.0.1")),
        body -> Response.empty(PASSED_ON));
  }

  Reply send(Call call) {
    Response response = open(call);
    return new Reply(call, response.status(), response.headers(), response.readBody());
  }

  @Override
  public void close() {
    environments.close();
  }
}
