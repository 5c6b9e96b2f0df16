package flyloft.tasks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a scratch node, and a server to post to. */
abstract class OnScratchNode {
  ScratchNode node;
  @AutoClose Receiver receiver;

  @BeforeEach
  void makeNode(@TempDir Path directory) throws IOException {
    node = new ScratchNode(directory);
    receiver = new Receiver();
  }

  String refusal(String task, Map<String, ?> parameters) throws IOException {
    return node.run(task, parameters).error();
  }

  String mode(String name) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(node.root.resolve(name)));
  }

  static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs Ruby that gives a value, with the module's libraries for nodes. */
  JsonNode evaluate(String code) throws IOException {
    node.install("scanner_lifecycle");
    node.copy("lib/puppet_x/flyloft/node/packages/msi.rb");
    for (String file : List.of("patch_state", "package_lock", "lock_manifests")) {
      node.copy("lib/puppet_x/flyloft/node/" + file + ".rb");
    }
    String script =
        """
        Dir["#{Dir.home}/flyloft/lib/puppet_x/flyloft/node/*.rb"].each { |file| require file }
        module FlyloftNode
          def self.refusal
            yield
          rescue Failure => e
            e.message
          end
          puts JSON.generate(begin
        %s
          end)
        end
        """;
    return node.evaluate(node.write("script.rb", script.formatted(code)), "");
  }
}
