package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.ca.x509.PuppetOids;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;

/**
 * {@code $trusted} as Puppet makes it for a client.
 *
 * @param programs gives what a command prints, or nothing if it fails
 */
public record TrustedFacts(
    PuppetSettings puppet, Function<List<String>, Optional<String>> programs) {

  /** Empty if {@code trusted_external_command} fails, for Puppet to run it and say why. */
  public Optional<ObjectNode> of(Client client) {
    return external(client.name().isEmpty() ? client.address() : client.name())
        .map(external -> fromCertificate(client).set("external", external));
  }

  private ObjectNode fromCertificate(Client client) {
    ObjectNode trusted = Json.MAPPER.createObjectNode();
    if (!client.authenticated()) {
      trusted.put("authenticated", false).putNull("certname").putObject("extensions");
      return trusted.putNull("hostname").putNull("domain");
    }
    trusted.put("authenticated", "remote").put("certname", client.name());
    ObjectNode extensions = trusted.putObject("extensions");
    X509Certificate certificate = client.certificate();
    if (certificate != null) {
      addExtensions(certificate, extensions);
    }
    String[] parts = client.name().split("\\.", 2);
    return trusted.put("hostname", parts[0]).put("domain", parts.length == 2 ? parts[1] : null);
  }

  private void addExtensions(X509Certificate certificate, ObjectNode extensions) {
    Set<String> ids = new TreeSet<>();
    ids.addAll(Objects.requireNonNullElse(certificate.getCriticalExtensionOIDs(), Set.of()));
    ids.addAll(Objects.requireNonNullElse(certificate.getNonCriticalExtensionOIDs(), Set.of()));
    for (String id : ids) {
      if (id.matches("1\\.3\\.6\\.1\\.4\\.1\\.34380\\.1\\.[123]\\..*")) {
        ASN1OctetString value = ASN1OctetString.getInstance(certificate.getExtensionValue(id));
        extensions.put(
            puppet.oidNames().getOrDefault(id, id),
            PuppetOids.text(new Extension(new ASN1ObjectIdentifier(id), false, value)));
      }
    }
  }

  private Optional<JsonNode> external(String name) {
    String command = puppet.get("trusted_external_command");
    if (command.isEmpty()) {
      return Optional.of(Json.MAPPER.createObjectNode());
    }
    try {
      return Files.isDirectory(Path.of(command))
          ? runEach(Path.of(command), name)
          : run(command, name).map(data -> data.isNull() ? Json.MAPPER.createObjectNode() : data);
    } catch (IOException | UncheckedIOException failed) {
      return Optional.empty();
    }
  }

  // Each program's answer goes under its name, less the extension.
  private Optional<JsonNode> runEach(Path directory, String name) throws IOException {
    ObjectNode all = Json.MAPPER.createObjectNode();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file :
          files.filter(Files::isRegularFile).filter(Files::isExecutable).sorted().toList()) {
        String key = file.getFileName().toString().replaceFirst("(?<=.)\\.[^.]*$", "");
        Optional<JsonNode> data = run(file.toString(), name);
        if (data.isEmpty() || all.hasNonNull(key)) {
          return Optional.empty();
        }
        all.set(key, data.get());
      }
    }
    return Optional.of(all);
  }

  private Optional<JsonNode> run(String command, String name) {
    return programs.apply(List.of(command, name)).map(output -> Json.read(output.getBytes(UTF_8)));
  }
}
