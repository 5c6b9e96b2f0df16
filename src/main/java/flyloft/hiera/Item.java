package flyloft.hiera;

/** One thing that can be saved, removed and rolled back by itself. */
public sealed interface Item permits Level, Key, Datum {
  Address address();
}
