package flyloft.host;

import flyloft.catalog.Recording;
import flyloft.hiera.Snapshots;
import flyloft.hiera.lookup.Session;
import org.jspecify.annotations.Nullable;

/** Gives each compile its snapshot of Hiera, at its first lookup. */
record RubyHiera(Snapshots snapshots, Outages outages) {
  /** A traced compile gets the very snapshot that the cache compares. */
  Session open(@Nullable Recording recording) {
    return outages.noting(
        () -> recording == null ? new Session(snapshots.current()) : recording.hiera());
  }
}
