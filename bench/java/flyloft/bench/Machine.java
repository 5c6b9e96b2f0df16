package flyloft.bench;

import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** What never changes about one node of a {@link Fleet}. */
record Machine(
    long seed, int number, String role, String datacentre, String environment, Os os, int cores) {
  // A name that is given several times is that much more common.
  private static final List<String> ROLES =
      List.of("web", "web", "web", "app", "app", "app", "db", "cache", "lb", "ci", "monitor");
  private static final List<String> DATACENTRES = List.of("ams", "ams", "fra", "iad", "sin");
  private static final List<String> ENVIRONMENTS =
      List.of("production", "production", "production", "production", "staging", "development");
  private static final Os BOOKWORM =
      new Os("Debian", "Debian", "12", "12.5", "bookworm", "6.1.0-18-amd64", "7.23.0");
  private static final List<Os> SYSTEMS =
      List.of(
          BOOKWORM,
          BOOKWORM,
          new Os("Debian", "Debian", "11", "11.9", "bullseye", "5.10.0-28-amd64", "7.28.0"),
          new Os("Debian", "Ubuntu", "22.04", "22.04", "jammy", "5.15.0-97-generic", "8.4.0"),
          new Os("RedHat", "RedHat", "8", "8.9", "Ootpa", "4.18.0-513.el8.x86_64", "7.28.0"),
          new Os("RedHat", "Rocky", "9", "9.3", "Blue Onyx", "5.14.0-362.el9.x86_64", "8.4.0"));

  record Os(
      String family,
      String name,
      String major,
      String release,
      String codename,
      String kernel,
      String puppetVersion) {}

  static Machine of(long fleetSeed, int number) {
    SplittableRandom random = random(fleetSeed, number);
    return new Machine(
        random.nextLong(),
        number,
        pick(random, ROLES),
        pick(random, DATACENTRES),
        pick(random, ENVIRONMENTS),
        pick(random, SYSTEMS),
        2 << random.nextInt(4));
  }

  String hostname() {
    return role + Integer.toString(100_000 + number + 1).substring(1);
  }

  String domain() {
    return datacentre + ".example.test";
  }

  String certname() {
    return hostname() + "." + domain();
  }

  /** The first three bytes of the address on that interface, 0 or 1. */
  String subnet(int card) {
    return "10." + (card * 100 + number / 50_000) + "." + (number / 200 % 250);
  }

  String address(int card) {
    return subnet(card) + "." + (10 + number % 200);
  }

  String sshKey(String type) {
    return switch (type) {
      case "rsa" -> "AAAAB3NzaC1yc2EAAAADAQABAAABgQ" + base64(random(type), 390);
      case "ecdsa" -> "AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAy" + base64(random(type), 71);
      default -> "AAAAC3NzaC1lZDI1NTE5AAAA" + base64(random(type), 33);
    };
  }

  /** The same draws whenever this machine is asked for the same purpose. */
  SplittableRandom random(String purpose) {
    return random(seed, purpose.hashCode());
  }

  static SplittableRandom random(long seed, long stream) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + stream).split();
  }

  static <T> T pick(RandomGenerator random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static String uuid(RandomGenerator random) {
    long version4 = (random.nextLong() & ~0xf000L) | 0x4000L;
    return new UUID(version4, (random.nextLong() >>> 2) | Long.MIN_VALUE).toString();
  }

  static String base64(RandomGenerator random, int length) {
    return Base64.getEncoder().encodeToString(bytes(random, length));
  }

  static byte[] bytes(RandomGenerator random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
