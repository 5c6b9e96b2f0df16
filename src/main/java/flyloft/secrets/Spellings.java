package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The ways in which a secret turns up in text. */
public final class Spellings {
  private static final String CONTROLS = "\007\b\t\n\013\f\r\033\"\\";
  private static final String ESCAPES = "abtnvfre\"\\";
  private static final Pattern TAG = Pattern.compile("[\\p{L}\\p{N}_:.-]++");
  private static final List<HexFormat> CASES =
      List.of(HexFormat.of().withUpperCase(), HexFormat.of());

  /** What the URL encoders of Ruby, Java, Python, JavaScript and stdlib each leave as it is. */
  private static final List<String> UNESCAPED =
      List.of("-._~", "-._~*", "-._*", "-._~/", "-._~!*'()", "-._~!*'();/?:@&=+$,[]");

  /** Of a longer secret only the commonest URL form is kept, which bounds the memory. */
  private static final int EVERY_URL_FORM_UP_TO = 200;

  private Spellings() {}

  static Set<String> of(String secret, boolean learned) {
    Set<String> all = new HashSet<>();
    addEscaped(secret, all);
    Fitness.lines(secret, learned).forEach(line -> addEscaped(line, all));
    addBase64(secret, all);
    addUrlEncoded(secret, all);
    // Puppet tags a resource with its title, in lower case.
    if (TAG.matcher(secret).matches()) {
      all.add(secret.toLowerCase(Locale.ROOT));
    }
    return all;
  }

  private static void addEscaped(String text, Set<String> all) {
    String json = new String(JsonStringEncoder.getInstance().quoteAsString(text));
    all.addAll(List.of(text, json, json.replace("/", "\\/"), inRuby(text), inRuby(json)));
    CASES.forEach(hex -> all.add(inAscii(json, hex)));
    // As Puppet quotes a value in an event's message.
    all.add(text.replace("'", "\\'"));
    all.add(text.replace("\\", "\\\\").replace("'", "\\'"));
  }

  private static String inAscii(String json, HexFormat hex) {
    StringBuilder ascii = new StringBuilder();
    for (int at = 0; at < json.length(); at++) {
      char next = json.charAt(at);
      if (next < 128) {
        ascii.append(next);
      } else {
        ascii.append('\\').append('u').append(hex.toHexDigits(next));
      }
    }
    return ascii.toString();
  }

  /** What Ruby's {@code inspect} puts between the quotes. */
  public static String inRuby(String text) {
    StringBuilder quoted = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (CONTROLS.indexOf(next) >= 0) {
        quoted.append('\\').append(ESCAPES.charAt(CONTROLS.indexOf(next)));
      } else if (Character.isISOControl(next)) {
        quoted.append(String.format(Locale.ROOT, "\\u%04X", (int) next));
      } else if (next == '#' && at + 1 < text.length() && "{$@".indexOf(text.charAt(at + 1)) >= 0) {
        quoted.append("\\#");
      } else {
        quoted.append(next);
      }
    }
    return quoted.toString();
  }

  private static void addBase64(String secret, Set<String> all) {
    byte[] bytes = secret.getBytes(UTF_8);
    for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
      all.add(encoder.encodeToString(bytes));
      // Inside a longer text, only the characters that owe nothing to its neighbours are certain.
      for (int before = 0; before < 3; before++) {
        byte[] shifted = new byte[before + bytes.length];
        System.arraycopy(bytes, 0, shifted, before, bytes.length);
        String encoded = encoder.encodeToString(shifted);
        all.add(encoded.substring((before * 8 + 5) / 6, shifted.length * 8 / 6));
      }
    }
    // Ruby, OpenSSL and base64(1) each wrap at their own width.
    for (int width : new int[] {60, 64, 76}) {
      byte[] whole = Arrays.copyOf(bytes, bytes.length - bytes.length % 3);
      if (whole.length * 4 / 3 > width) {
        all.add(Base64.getMimeEncoder(width, new byte[] {'\n'}).encodeToString(whole));
      }
    }
  }

  private static void addUrlEncoded(String secret, Set<String> all) {
    int forms = secret.length() > EVERY_URL_FORM_UP_TO ? 1 : UNESCAPED.size();
    for (String unescaped : UNESCAPED.subList(0, forms)) {
      for (HexFormat hex : CASES) {
        StringBuilder encoded = new StringBuilder();
        for (byte next : secret.getBytes(UTF_8)) {
          if (next > 0 && (Character.isLetterOrDigit(next) || unescaped.indexOf(next) >= 0)) {
            encoded.append((char) next);
          } else {
            encoded.append('%').append(hex.toHexDigits(next));
          }
        }
        all.add(encoded.toString());
        all.add(encoded.toString().replace("%20", "+"));
      }
    }
  }
}
