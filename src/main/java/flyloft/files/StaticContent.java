package flyloft.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.Protocol;
import flyloft.puppet.Stock;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The route {@code static_file_content}. The host holds the whole output of {@code
 * code-content-command} in memory. Here it goes through a temporary file, since only the exit
 * status tells whether it may be sent.
 */
public final class StaticContent {
  private static final Logger LOG = LoggerFactory.getLogger(StaticContent.class);
  private static final Set<String> PARAMS = Set.of("environment", "code_id");
  private static final Pattern CODE_ID = Pattern.compile("[-\\w:;]+");
  private static final int MAX_LOGGED_BYTES = 8192;

  private static final Pattern MODULE_FILE =
      Pattern.compile("[^/]+/[\\w.-]+/(files|tasks|scripts|lib)/.+");

  private final Optional<String> command;

  /** {@code hostConfig} is all of conf.d. */
  public StaticContent(Map<String, Object> hostConfig) {
    command =
        hostConfig.get("versioned-code") instanceof Map<?, ?> section
                && section.get("code-content-command") instanceof String path
            ? Optional.of(path).filter(text -> text.startsWith("/"))
            : Optional.empty();
  }

  public void register(AgentRouter router) {
    router.add("GET", "static_file_content", this::answer);
  }

  private Response answer(Request request, String key, Stock stock) {
    if (command.isEmpty()) {
      return stock.passOn("no-command");
    }
    try {
      return run(commandLine(command.get(), request, key));
    } catch (LeftToPuppet left) {
      return stock.passOn(left.reason());
    } catch (IOException e) {
      return stock.passOn(LeftToPuppet.unservable().reason());
    }
  }

  private static List<String> commandLine(String command, Request request, String key) {
    FileKey.parse(key);
    if (!MODULE_FILE.matcher(key).matches()) {
      throw LeftToPuppet.path();
    }
    Params params = request.params();
    return List.of(
        command,
        Protocol.environment(params).orElseThrow(LeftToPuppet::parameter),
        params
            .text("code_id")
            .filter(id -> CODE_ID.matcher(id).matches())
            .filter(id -> params.names().equals(PARAMS) && !params.isRepeated("code_id"))
            .orElseThrow(LeftToPuppet::parameter),
        key);
  }

  private static Response run(List<String> line) throws IOException {
    Path output = Files.createTempFile("flyloft-content-", "");
    try {
      if (!succeeds(new ProcessBuilder(line).redirectOutput(output.toFile()))) {
        throw LeftToPuppet.unservable();
      }
      return new Response(
          200,
          Map.of(
              "Content-Type",
              FileRoutes.BINARY,
              "Content-Length",
              Long.toString(Files.size(output))),
          new BufferedInputStream(Files.newInputStream(output), FileRoutes.BUFFER_SIZE));
    } finally {
      Files.delete(output);
    }
  }

  private static boolean succeeds(ProcessBuilder command) throws IOException {
    Process process = command.start();
    try (InputStream errors = process.getErrorStream()) {
      process.getOutputStream().close();
      String complaint = new String(errors.readNBytes(MAX_LOGGED_BYTES), UTF_8);
      errors.transferTo(OutputStream.nullOutputStream());
      boolean success = process.waitFor() == 0;
      if (success && !complaint.isBlank()) {
        LOG.error("{} succeeded, but wrote to stderr: {}", command.command().get(0), complaint);
      }
      return success;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.unavailable("The server is stopping", Duration.ofSeconds(10));
    } finally {
      process.destroy();
    }
  }
}
