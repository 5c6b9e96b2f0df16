package flyloft.wiring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import flyloft.config.Ownership;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Changes in an order in which the server could start after each, and what to tell the operator.
 */
public final class Plan {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
  // The server reads no file with this ending.
  private static final DateTimeFormatter BACKUP_SUFFIX =
      DateTimeFormatter.ofPattern("'.flyloft-'uuuuMMdd'T'HHmmss.SSS'Z.bak'")
          .withZone(ZoneOffset.UTC);

  private final List<Change> changes = new ArrayList<>();
  private final Map<Path, String> planned = new HashMap<>();
  private final List<String> notes = new ArrayList<>();

  Plan() {}

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  public List<String> preview() {
    return changes.stream().flatMap(change -> change.preview().stream()).toList();
  }

  public void apply(Instant now, Consumer<String> progress) throws IOException {
    for (Change change : changes) {
      Path directory = change.path().resolveSibling(".").normalize();
      if (!Files.isWritable(directory)) {
        throw Problem.invalid(
            directory
                + (Files.exists(directory) ? " is not writable. Run this as root" : " is missing"));
      }
    }
    for (Change change : changes) {
      progress.accept(change.apply(BACKUP_SUFFIX.format(now)));
    }
  }

  void add(Change change) {
    changes.add(change);
  }

  void note(String text) {
    notes.add(text);
  }

  /** Returns whether the edit changes the file, which must exist. */
  boolean edit(Path file, UnaryOperator<String> edit) throws IOException {
    String before = bytes(file);
    String mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    String after = mark + edited(file, edit);
    if (after.equals(before)) {
      return false;
    }
    add(new FileChange(file, Optional.of(before), Optional.of(after), Ownership.of(file)));
    planned.put(file, after);
    return true;
  }

  /** What the edit would make of the file. */
  String edited(Path file, UnaryOperator<String> edit) throws IOException {
    String text = read(file);
    try {
      return edit.apply(text);
    } catch (Problem problem) {
      throw Problem.invalid(file + ": " + problem.getMessage());
    }
  }

  boolean editIfPresent(Path file, UnaryOperator<String> edit) throws IOException {
    return !Files.notExists(file) && edit(file, edit);
  }

  void create(Path file, String text, Ownership ownership) {
    add(new FileChange(file, Optional.empty(), Optional.of(text), ownership));
  }

  void remove(Path file) throws IOException {
    add(new FileChange(file, Optional.of(bytes(file)), Optional.empty(), Ownership.of(file)));
  }

  /** As it will be after the edits so far. */
  String read(Path file) throws IOException {
    return bytes(file).replaceFirst("^" + BYTE_ORDER_MARK, "");
  }

  private String bytes(Path file) throws IOException {
    String pending = planned.get(file);
    if (pending != null) {
      return pending;
    }
    if (Files.notExists(file)) {
      throw Problem.invalid(file + " is missing. Puppet Server's package has it");
    }
    try {
      String text = Files.readString(file, ISO_8859_1);
      if (text.contains("\0")) {
        throw Problem.invalid(file + " is not UTF-8 text. Save it as that");
      }
      if (text.contains("\r") && !text.contains("\n")) {
        throw Problem.invalid(file + " ends its lines with CR alone. Save it with LF");
      }
      return text;
    } catch (AccessDeniedException e) {
      throw Problem.invalid(file + " is not readable. Run this as root");
    }
  }
}
