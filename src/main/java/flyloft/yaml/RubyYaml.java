package flyloft.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/**
 * Reads a file's first document as {@code Puppet::Util::Yaml.safe_load(text, [Symbol])} does. The
 * result has null, String, Boolean, Long, BigInteger, Double, {@link Symbol}, {@link Unfit}, List
 * and ordered Map. Aliases share their objects, so walk it only through {@link PlainData}.
 */
public final class RubyYaml {
  public static final int MAX_BYTES = 32 << 20;

  private static final int MAX_MERGED = 2_000_000;
  private static final String CORE = "tag:yaml.org,2002:";
  private static final String RUBY_TAGS = "!(ruby/.*|(str|seq|map):.*|omap|set)";

  private final Parser events;
  private final Map<String, @Nullable Object> anchors = new HashMap<>();
  private int line;
  private long merged;

  private RubyYaml(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_BYTES);
    events = new ParserImpl(new StrictScanner(new ScannerImpl(new StreamReader(text), options)));
  }

  /**
   * Null for an empty file.
   *
   * @throws Problem that begins with the name and the line, and quotes no value
   */
  public static @Nullable Object read(byte[] file, String name) {
    RubyYaml reader = new RubyYaml(decode(file, name));
    try {
      return reader.document();
    } catch (MarkedYAMLException e) {
      String problem = e.getProblem().replaceFirst("(?s),? but (found|got).*", "");
      throw Problem.invalid(name + ", line " + (e.getProblemMark().getLine() + 1) + ": " + problem);
    } catch (YAMLException | IllegalArgumentException e) {
      throw Problem.invalid(name + " holds a character or an escape that YAML does not allow");
    } catch (Problem e) {
      throw Problem.invalid(name + ", line " + reader.line + ": " + e.getMessage());
    }
  }

  /** The text of a file in UTF-8, or in UTF-16 with a byte order mark. */
  public static String decode(byte[] file, String name) {
    if (file.length > MAX_BYTES) {
      throw Problem.invalid(name + " is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    try {
      boolean wide = file.length > 1 && (file[0] & 0xFE) == 0xFE;
      String text = (wide ? UTF_16 : UTF_8).newDecoder().decode(ByteBuffer.wrap(file)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw Problem.invalid(name + " is not in UTF-8");
    }
  }

  private @Nullable Object document() {
    events.getEvent();
    if (events.getEvent().is(Event.ID.StreamEnd)) {
      return null;
    }
    Object root = node(0);
    events.getEvent();
    return root;
  }

  private @Nullable Object node(int depth) {
    NodeEvent event = (NodeEvent) events.getEvent();
    line = event.getStartMark().getLine() + 1;
    String anchor = event.getAnchor();
    if (event instanceof AliasEvent) {
      if (!anchors.containsKey(anchor)) {
        throw Problem.invalid("an alias has no anchor; put text that begins with * in quotes");
      }
      return anchors.get(anchor);
    } else if (depth > PlainData.MAX_DEPTH) {
      throw Problem.invalid("it is nested more than " + PlainData.MAX_DEPTH + " deep");
    }
    Unfit itself = new Unfit("an alias of itself, from line " + line);
    if (anchor != null) {
      anchors.put(anchor, itself);
    }
    Object value =
        event instanceof ScalarEvent scalar
            ? scalar(scalar)
            : collection((CollectionStartEvent) event, depth + 1);
    // An anchor of the same name within it came later, and stays.
    if (anchor != null) {
      anchors.replace(anchor, itself, value);
    }
    return value;
  }

  private static @Nullable Object scalar(ScalarEvent event) {
    String text = event.getValue();
    String tag = event.getTag();
    if (tag == null) {
      return event.isPlain() ? Scalars.resolve(text) : text;
    }
    return switch (tag) {
      case CORE + "str", "!str", "!ruby/string" -> text;
      case CORE + "binary", "!binary" -> new Unfit("binary data");
      case CORE + "float", "!float" ->
          Scalars.resolve(text) instanceof Number number
              ? Scalars.finite(number.doubleValue())
              : new Unfit("a !!float that is not written as a number");
      case "!ruby/sym", "!ruby/symbol" -> new Symbol(text);
      default -> tag.matches(RUBY_TAGS) ? new Unfit("the tag " + tag) : Scalars.resolve(text);
    };
  }

  private Object collection(CollectionStartEvent event, int depth) {
    Object value = event.is(Event.ID.MappingStart) ? mapping(depth) : sequence(depth);
    events.getEvent();
    String tag = Objects.requireNonNullElse(event.getTag(), "").replace(CORE, "!");
    return tag.matches(RUBY_TAGS + "|!str") ? new Unfit("the tag " + tag) : value;
  }

  private List<@Nullable Object> sequence(int depth) {
    List<@Nullable Object> list = new ArrayList<>();
    while (!events.checkEvent(Event.ID.SequenceEnd)) {
      list.add(node(depth));
    }
    return list;
  }

  // Unlike YAML's own rule, a merge overwrites the keys that stand before it.
  private Map<@Nullable Object, @Nullable Object> mapping(int depth) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    while (!events.checkEvent(Event.ID.MappingEnd)) {
      boolean tagged =
          events.peekEvent() instanceof ScalarEvent scalar
              && (CORE + "str").equals(scalar.getTag());
      Object key = node(depth);
      boolean listed = events.checkEvent(Event.ID.SequenceStart);
      Object value = node(depth);
      boolean merges = "<<".equals(key) && !tagged;
      if (merges && value instanceof Map<?, ?> other) {
        merge(map, other);
      } else if (merges && listed && value instanceof List<?> others && areHashes(others)) {
        for (int i = others.size() - 1; i >= 0; i--) {
          merge(map, (Map<?, ?>) others.get(i));
        }
      } else {
        boolean compound = key instanceof Map || key instanceof List;
        map.put(compound ? new Unfit("an array or a hash as a key") : key, value);
      }
    }
    return map;
  }

  private static boolean areHashes(List<?> values) {
    return values.stream().allMatch(Map.class::isInstance);
  }

  private void merge(Map<@Nullable Object, @Nullable Object> into, Map<?, ?> other) {
    merged += other.size();
    if (merged > MAX_MERGED) {
      throw Problem.invalid("its merge keys copy more than " + MAX_MERGED + " entries");
    }
    into.putAll(other);
  }
}
