package flyloft.pdb;

import flyloft.archive.Archives;
import flyloft.archive.ImportSummary;
import flyloft.audit.Actor;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.io.IOException;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.MimeIOException;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.Field;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RecursionMode;

/** /pdb/admin/v1/archive. Neither direction holds the archive in memory or on disk. */
public record ArchiveRoute(Function<Actor, Archives> archivesFor, Clock clock) {
  private static final String PROFILE = "anonymization_profile";
  private static final Pattern NAMED_ARCHIVE =
      Pattern.compile(";\\s*name=(?:\"archive\"|archive)\\s*(?:;|$)");

  // An archive has neither lines nor a size limit. The limits on headers stay.
  private static final MimeConfig MULTIPART =
      MimeConfig.custom().setMaxContentLen(-1).setMaxLineLen(64 << 10).build();

  Response handle(Request request, Actor actor) {
    Routing.requireMethod(request, "GET", "POST");
    Archives archives = archivesFor.apply(actor);
    return request.method().equals("GET")
        ? export(archives, request.params())
        : importFrom(archives, request);
  }

  private Response export(Archives archives, Params params) {
    Routing.refuseUnknown(params.names(), Set.of(PROFILE));
    if (!params.all(PROFILE).stream().allMatch("none"::equals)) {
      throw Problem.invalid("Flyloft does not anonymise archives: " + PROFILE + " must be none");
    }
    String name =
        "puppetdb-export-" + LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC) + ".tgz";
    return new Response(
        200,
        Map.of(
            "Content-Type",
            "application/gzip",
            "Content-Disposition",
            "attachment; filename=" + name),
        WrittenStream.start("flyloft-export", archives::export));
  }

  private static Response importFrom(Archives archives, Request request) {
    if (!request.mediaType().equals("multipart/form-data")) {
      throw new Problem(415, "Send multipart/form-data, with the file in a field named archive");
    }
    MimeTokenStream parts = new MimeTokenStream(MULTIPART);
    parts.setRecursionMode(RecursionMode.M_NO_RECURSE);
    parts.parseHeadless(request.body(), request.header("content-type"));
    try {
      boolean inArchive = false;
      for (EntityState at = parts.getState();
          at != EntityState.T_END_OF_STREAM;
          at = parts.next()) {
        if (at == EntityState.T_FIELD && namesTheArchive(parts.getField())) {
          inArchive = true;
        } else if (at == EntityState.T_BODY && inArchive) {
          return answer(archives.importFrom(parts.getDecodedInputStream()));
        }
      }
    } catch (MimeException | MimeIOException e) {
      throw Problem.invalid("The request body is not valid multipart: " + e.getMessage());
    } catch (IOException e) {
      throw Problem.invalid("The request body was cut short");
    }
    throw Problem.invalid("The request has no field named archive");
  }

  // Clients look at the status alone, so a partial import must not be a 200.
  private static Response answer(ImportSummary summary) {
    if (!summary.isComplete()) {
      throw Problem.invalid("The archive's entries: " + summary + ". " + summary.rejections());
    }
    return Response.json(200, Map.of("ok", true));
  }

  private static boolean namesTheArchive(Field field) {
    return field.getName().equalsIgnoreCase("Content-Disposition")
        && NAMED_ARCHIVE.matcher(field.getBody()).find();
  }
}
