package flyloft.archive;

/** Follows an import or an export. It is called by one thread at a time. */
public interface Progress {
  /** One more entry is done with, whatever became of it. */
  default void step() {}

  /** How much of the whole is done, if that is known. */
  default void reached(long part, long whole) {}

  /** One printable line, such as the name of a rejected entry and the reason. */
  void warn(String message);
}
