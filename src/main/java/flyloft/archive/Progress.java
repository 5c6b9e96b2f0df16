package flyloft.archive;

/** Follows an import or an export. It is called by one thread at a time. */
public interface Progress {
  Progress NONE = new Progress() {};

  /** One more entry is done with, whatever became of it. */
  default void step() {}

  default void rejected(Rejection rejection) {}
}
