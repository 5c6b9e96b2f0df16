package flyloft.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.catalog.Background;
import flyloft.catalog.OtherNodes;
import flyloft.catalog.Recording;
import flyloft.http.Json;
import flyloft.inventory.Command;
import flyloft.inventory.CompiledCatalog;
import flyloft.inventory.Facts;
import flyloft.inventory.Inventory;
import flyloft.inventory.Submissions;
import flyloft.secrets.Learning;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What Ruby reads from the inventory and writes to it, in place of PuppetDB. Data goes as JSON. */
public final class RubyInventory {
  private final RubyBridge bridge;
  private final Inventory inventory;
  private final OtherNodes otherNodes;
  private final Learning learning;
  private final Outages outages;

  RubyInventory(
      RubyBridge bridge,
      Inventory inventory,
      OtherNodes otherNodes,
      Learning learning,
      Outages outages) {
    this.bridge = bridge;
    this.inventory = inventory;
    this.otherNodes = otherNodes;
    this.learning = learning;
    this.outages = outages;
  }

  public @Nullable String findFacts(String certname) {
    return facts(certname).map(facts -> text(facts.toWireFormat())).orElse(null);
  }

  public @Nullable String findTrusted(String certname) {
    return facts(certname)
        .map(Facts::trusted)
        .filter(trusted -> !trusted.isEmpty())
        .map(JsonNode::toString)
        .orElse(null);
  }

  private Optional<Facts> facts(String certname) {
    return bridge
        .alreadyStored()
        .factsOf(certname)
        .or(() -> outages.noting(() -> inventory.findFacts(certname)));
  }

  public void saveFacts(String certname, String environment, String json, String trusted) {
    Facts facts =
        Facts.parse(
            json.getBytes(UTF_8),
            Submissions.certname(certname),
            Json.read(trusted.getBytes(UTF_8), ObjectNode.class),
            inventory.now());
    save(facts.toCommand(environment, producer()));
  }

  public void saveCatalog(String certname, String header, String content) {
    CompiledCatalog catalog = CompiledCatalog.of(content.getBytes(UTF_8));
    JsonNode fields = Json.read(header.getBytes(UTF_8));
    if (bridge.background() == null) {
      save(catalog.served(Submissions.certname(certname), fields, producer(), inventory.now()));
    }
    recording().ifPresent(recording -> recording.storedAs(catalog));
  }

  private void save(Command command) {
    outages.noting(
        () -> {
          inventory.saveLive(command);
          return command;
        });
  }

  /** Takes a JSON array of strings. */
  public void learnSecrets(String certname, String json) {
    List<String> values = List.of(Json.read(json.getBytes(UTF_8), String[].class));
    Background background = bridge.background();
    if (background != null) {
      background.noteSecrets(values);
      return;
    }
    outages.noting(
        () -> {
          learning.learn(Submissions.certname(certname), values);
          return true;
        });
  }

  public String collectExports(String type, String collector, String filter) {
    return text(
        outages.noting(
            () ->
                recording()
                    .map(recording -> recording.collect(type, collector, filter))
                    .orElseGet(() -> otherNodes.exports(type).answer(collector, filter))));
  }

  public String query(String query) {
    return text(
        outages.noting(
            () ->
                recording()
                    .map(recording -> recording.query(query))
                    .orElseGet(() -> otherNodes.answer(query))));
  }

  private Optional<Recording> recording() {
    return Optional.ofNullable(bridge.recording());
  }

  private String producer() {
    return bridge.puppet().get("node_name_value");
  }

  private static String text(byte[] json) {
    return new String(json, UTF_8);
  }
}
