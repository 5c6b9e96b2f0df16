package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.cms.CMSEnvelopedData;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.jcajce.JceKeyTransEnvelopedRecipient;

/**
 * The encrypted values in a directory of hiera-eyaml files. A place is a file and a line.
 *
 * @param places where each value was first found
 * @param unfit each place whose value cannot be a secret, with the reason
 * @param unreadable each place whose value could not be decrypted, with the reason
 */
public record EyamlTree(Map<String, String> places, List<String> unfit, List<String> unreadable) {
  private static final Pattern FILE = Pattern.compile("(?i).*\\.e?ya?ml");

  // YAML folds a value with line breaks and indentation, and in double quotes with escapes.
  private static final Pattern VALUE = Pattern.compile("ENC\\[(?:(\\w++),)?([\\w+/=\\s\\\\]++)]");
  private static final Pattern FOLDS = Pattern.compile("\\\\[nr]|[\\s\\\\]");

  /** {@code root} is a directory or one file. */
  public static EyamlTree read(Path root, PrivateKey key) throws IOException {
    EyamlTree tree = new EyamlTree(new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
    try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
        if (file.equals(root)) {
          tree.add(String.valueOf(file.getFileName()), text(file), key);
        } else if (FILE.matcher(file.toString()).matches()) {
          tree.add(root.relativize(file).toString(), text(file), key);
        }
      }
    }
    return tree;
  }

  private static String text(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    boolean wide = bytes.length > 0 && (bytes[0] & 0xFE) == 0xFE;
    return new String(bytes, wide ? UTF_16 : UTF_8);
  }

  private void add(String file, String text, PrivateKey key) {
    int line = 1;
    int counted = 0;
    for (Matcher found = VALUE.matcher(text); found.find(); counted = found.start()) {
      line += (int) text.substring(counted, found.start()).chars().filter(c -> c == '\n').count();
      String place = file + ":" + line;
      String method = found.group(1);
      if (method != null && !method.equalsIgnoreCase("PKCS7")) {
        unreadable.add(place + ": it uses " + method + ", and only PKCS7 can be read");
        continue;
      }
      try {
        String value = decrypt(FOLDS.matcher(found.group(2)).replaceAll(""), key);
        Fitness.objection(value)
            .ifPresentOrElse(
                why -> unfit.add(place + ": " + why), () -> places.putIfAbsent(value, place));
      } catch (CMSException | RuntimeException e) {
        unreadable.add(place + ": it is damaged, or was encrypted for another key");
      }
    }
  }

  private static String decrypt(String base64, PrivateKey key) throws CMSException {
    CMSEnvelopedData envelope = new CMSEnvelopedData(Base64.getDecoder().decode(base64));
    return new String(
        envelope
            .getRecipientInfos()
            .iterator()
            .next()
            .getContent(new JceKeyTransEnvelopedRecipient(key)),
        UTF_8);
  }

  @Override
  public String toString() {
    return places.size() + " values";
  }
}
