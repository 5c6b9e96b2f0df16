package flyloft.stateful;

import flyloft.code.CodeDir;
import flyloft.stateful.Estate.Part;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/**
 * An environment that is a link to a release, where each server may be on a release of its own.
 *
 * <p>Servers share catalogs only for code at one path, and the sandbox's servers have one disk. So
 * the link is pointed at a server's release whenever that server is to be asked.
 */
final class Deployment {
  final String name;
  final boolean reloadsEachRequest;
  private final CodeDir code;
  private final Release[] ofServer = new Release[Servers.COUNT];
  private final boolean[] unflushed = new boolean[Servers.COUNT];
  private Release linked;
  private int releases;

  Deployment(Path codeDirectory, String name, String timeout) {
    this.name = name;
    reloadsEachRequest = timeout.equals("0");
    code = new CodeDir(codeDirectory);
    linked = new Release(nextDirectory(), timeout);
    Arrays.fill(ofServer, linked);
    link(linked);
  }

  void showTo(int server) {
    if (linked != ofServer[server]) {
      link(ofServer[server]);
    }
  }

  boolean serversDiffer() {
    return ofServer[0] != ofServer[1];
  }

  String editInPlace(int server, Part part, Random random) {
    showTo(server);
    changed();
    return "edit " + linked.edit(part, random);
  }

  /** A new release with one edit. It reaches only this server, until the other catches up. */
  String release(int server, Part part, Random random) {
    Release next = new Release(nextDirectory(), ofServer[server]);
    String edit = next.edit(part, random);
    move(server, next);
    return "release " + edit;
  }

  /** Forwards or backwards, whichever the other server's release is. */
  String catchUp(int server) {
    move(server, ofServer[1 - server]);
    return "take the other server's release";
  }

  /** Whether the server's JRuby may hold older code than the disk. */
  boolean needsFlush(int server) {
    return unflushed[server] && !reloadsEachRequest;
  }

  void flushed(int server) {
    unflushed[server] = false;
  }

  private void move(int server, Release to) {
    Release from = ofServer[server];
    ofServer[server] = to;
    link(to);
    if (from != ofServer[0] && from != ofServer[1]) {
      from.delete();
    }
  }

  private void link(Release release) {
    code.link("environments/" + name, release.directory().toString());
    linked = release;
    changed();
  }

  private void changed() {
    Arrays.fill(unflushed, true);
  }

  private Path nextDirectory() {
    return code.path("releases/" + name + "-" + releases++);
  }
}
