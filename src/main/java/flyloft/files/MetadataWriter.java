package flyloft.files;

import com.fasterxml.jackson.core.JsonGenerator;
import flyloft.code.Stat;
import flyloft.files.Fileset.Member;
import flyloft.http.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Describes files in the JSON of Puppet's file metadata. */
record MetadataWriter(Checksums checksums, ProcessOwner server) {
  private static final int STAND_IN_MODE = 0644;

  private record Checksum(ChecksumType type, @Nullable String value) {}

  byte[] one(ServerPath path, FileQuery query) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
    try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
      write(json, Member.root(path, query), null, query);
    }
    return bytes.toByteArray();
  }

  byte[] many(Collection<Member> members, FileQuery query) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
      json.writeStartArray();
      for (Member member : members) {
        write(json, member, member.name(), query);
      }
      json.writeEndArray();
    }
    return bytes.toByteArray();
  }

  private void write(JsonGenerator json, Member file, @Nullable String name, FileQuery query)
      throws IOException {
    Stat stat = file.stat();
    boolean real = query.realPermissions();
    Checksum checksum = checksum(file, query.checksumType());
    json.writeStartObject();
    json.writeStringField("path", file.root().text());
    json.writeStringField("relative_path", name);
    json.writeStringField("links", query.followLinks() ? "follow" : "manage");
    json.writeNumberField("owner", real ? Integer.toUnsignedLong(stat.owner()) : server.user());
    json.writeNumberField("group", real ? Integer.toUnsignedLong(stat.group()) : server.group());
    json.writeNumberField("mode", real ? stat.permissions() : STAND_IN_MODE);
    json.writeObjectFieldStart("checksum");
    json.writeStringField("type", checksum.type().label());
    json.writeStringField("value", checksum.value());
    json.writeEndObject();
    json.writeStringField("type", stat.kind().name().toLowerCase(Locale.ROOT));
    json.writeStringField("destination", stat.kind() == Stat.Kind.LINK ? destination(file) : null);
    json.writeEndObject();
  }

  private Checksum checksum(Member file, ChecksumType type) throws IOException {
    return switch (file.stat().kind()) {
      case FILE -> new Checksum(type, checksums.of(file.path(), file.stat(), type));
      case LINK -> new Checksum(type, checksums.ofTarget(file.path(), type));
      case DIRECTORY -> new Checksum(ChecksumType.CTIME, rootCtime(file));
      case FIFO, SOCKET -> new Checksum(ChecksumType.NONE, "{none}");
      case DEVICE -> throw LeftToPuppet.unservable();
    };
  }

  /** Puppet gives every directory in a listing the ctime of the listing's root. */
  private String rootCtime(Member directory) throws IOException {
    Member root = directory;
    while (root.parent() != null) {
      root = root.parent();
    }
    return checksums.of(root.path(), root.stat(), ChecksumType.CTIME);
  }

  private static String destination(Member link) throws IOException {
    String text = Files.readSymbolicLink(link.path()).toString();
    if (text.indexOf('\uFFFD') >= 0) {
      throw LeftToPuppet.path();
    }
    return text;
  }
}
