package flyloft.files;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The values of {@code checksum_type}. */
enum ChecksumType {
  MD5("MD5"),
  MD5LITE("MD5"),
  SHA1("SHA-1"),
  SHA1LITE("SHA-1"),
  SHA224("SHA-224"),
  SHA256("SHA-256"),
  SHA256LITE("SHA-256"),
  SHA384("SHA-384"),
  SHA512("SHA-512"),
  MTIME(""),
  CTIME(""),
  NONE("");

  private static final int LITE_LENGTH = 512;
  private static final Map<String, ChecksumType> BY_LABEL =
      Arrays.stream(values()).collect(Collectors.toMap(ChecksumType::label, type -> type));

  private final String algorithm;
  private final String label = name().toLowerCase(Locale.ROOT);

  ChecksumType(String algorithm) {
    this.algorithm = algorithm;
  }

  static Optional<ChecksumType> labelled(String label) {
    return Optional.ofNullable(BY_LABEL.get(label));
  }

  String label() {
    return label;
  }

  /** Java's name for the hash; empty for a type that does not read the content. */
  String algorithm() {
    return algorithm;
  }

  /** How much of the content counts. */
  long length() {
    return label.endsWith("lite") ? LITE_LENGTH : Long.MAX_VALUE;
  }
}
