package flyloft.files;

import flyloft.http.Params;
import flyloft.puppet.Protocol;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The parameters of a file request.
 *
 * @param realPermissions whether to tell the file's own owner, group and mode
 * @param depth how many levels of a directory to list
 * @param maxFiles 0 to warn of a large directory, and -1 for no limit at all
 */
record FileQuery(
    String environment,
    boolean followLinks,
    ChecksumType checksumType,
    boolean realPermissions,
    int depth,
    int maxFiles,
    List<String> ignore) {
  static final Set<String> CONTENT_PARAMS = Set.of("environment");
  static final Set<String> METADATA_PARAMS =
      Set.of(
          "environment",
          "links",
          "checksum_type",
          "source_permissions",
          "recurse",
          "recurselimit",
          "max_files",
          "ignore");

  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
  private static final Pattern COUNT = Pattern.compile("0|[1-9]\\d{0,8}");

  /** Puppet makes numbers of these, and so turns 010 into 8 and 1.10 into 1.1. */
  private static final Pattern CONVERTED =
      Pattern.compile("0\\d+|\\d+\\.\\d+|(?s:.*[\\n\\x00\uFFFD].*)");

  static FileQuery parse(String query, Set<String> known, String defaultChecksum) {
    Params params = Params.parse(query);
    require(known.containsAll(params.names()) && !BAD_ESCAPE.matcher(query).find());
    List<String> ignore = params.all("ignore");
    require(ignore.stream().noneMatch(pattern -> CONVERTED.matcher(pattern).matches()));
    int limit = single(params, "recurselimit").map(FileQuery::count).orElse(Integer.MAX_VALUE);
    return new FileQuery(
        Protocol.environment(params)
            .filter(FileQuery::staysText)
            .orElseThrow(LeftToPuppet::parameter),
        choice(params, "links", "manage", Set.of("follow")),
        ChecksumType.labelled(single(params, "checksum_type").orElse(defaultChecksum))
            .orElseThrow(LeftToPuppet::parameter),
        choice(params, "source_permissions", "ignore", Set.of("use", "use_when_creating")),
        choice(params, "recurse", "false", Set.of("true")) ? limit : 0,
        single(params, "max_files").map(max -> max.equals("-1") ? -1 : count(max)).orElse(0),
        ignore);
  }

  FileQuery withoutRecursion() {
    return new FileQuery(
        environment, followLinks, checksumType, realPermissions, 0, maxFiles, ignore);
  }

  private static boolean staysText(String value) {
    return !value.equals("true")
        && !value.equals("false")
        && !value.chars().allMatch(Character::isDigit);
  }

  private static boolean choice(Params params, String name, String off, Set<String> on) {
    String value = single(params, name).orElse(off);
    require(value.equals(off) || on.contains(value));
    return on.contains(value);
  }

  private static Optional<String> single(Params params, String name) {
    require(!params.isRepeated(name));
    return params.text(name);
  }

  private static int count(String value) {
    require(COUNT.matcher(value).matches());
    return Integer.parseInt(value);
  }

  private static void require(boolean understood) {
    if (!understood) {
      throw LeftToPuppet.parameter();
    }
  }
}
