package flyloft.yaml;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;

/** Writes plain data so that Psych reads the very same. */
public final class YamlWriter {
  private static final Pattern BARE = Pattern.compile("[\\w/][\\w/.:@ -]*+");
  private static final Pattern BLOCK = Pattern.compile("[!-~][ -~]*+\n[ -~\n]*+");
  private static final Pattern ESCAPE = Pattern.compile("\\\\.");
  private static final Map<String, String> LONG_ESCAPES =
      Map.of("\\L", "\\u2028", "\\P", "\\u2029");

  private final Emitter out;

  private YamlWriter(Emitter out) {
    this.out = out;
  }

  public static String write(@Nullable Object data) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    StringWriter text = new StringWriter();
    try {
      new YamlWriter(new Emitter(text, options)).document(data);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Puppet Server 8 does not know the short escapes of Unicode's two separators.
    return ESCAPE
        .matcher(text.toString())
        .replaceAll(
            it -> Matcher.quoteReplacement(LONG_ESCAPES.getOrDefault(it.group(), it.group())));
  }

  private void document(@Nullable Object data) throws IOException {
    out.emit(new StreamStartEvent(null, null));
    out.emit(new DocumentStartEvent(null, null, true, null, null));
    value(data);
    out.emit(new DocumentEndEvent(null, null, false));
    out.emit(new StreamEndEvent(null, null));
  }

  private void value(@Nullable Object value) throws IOException {
    if (value instanceof Map<?, ?> hash) {
      out.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
      for (Map.Entry<?, ?> entry : hash.entrySet()) {
        value(entry.getKey());
        value(entry.getValue());
      }
      out.emit(new MappingEndEvent(null, null));
    } else if (value instanceof List<?> list) {
      out.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
      for (Object element : list) {
        value(element);
      }
      out.emit(new SequenceEndEvent(null, null));
    } else if (value instanceof String text) {
      scalar(text, style(text));
    } else {
      // Psych takes an exponent without a sign for text.
      scalar(String.valueOf(value).replaceFirst("E(?=\\d)", "E+"), ScalarStyle.PLAIN);
    }
  }

  private static ScalarStyle style(String text) {
    if (BARE.matcher(text).matches() && Scalars.isText(text)) {
      return ScalarStyle.PLAIN;
    }
    boolean block = BLOCK.matcher(text).matches() && !text.contains("\\");
    return block ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
  }

  // Even in quotes, only its tag keeps << from merging.
  private void scalar(String text, ScalarStyle style) throws IOException {
    boolean untagged = !text.equals("<<");
    String tag = untagged ? null : "tag:yaml.org,2002:str";
    out.emit(
        new ScalarEvent(null, tag, new ImplicitTuple(untagged, untagged), text, null, null, style));
  }
}
