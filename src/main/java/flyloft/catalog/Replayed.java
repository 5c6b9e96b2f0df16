package flyloft.catalog;

import java.util.List;

/**
 * What a compile without an agent gave.
 *
 * @param error why there is no catalog, redacted; empty if there is one
 * @param secrets what it made Sensitive or decrypted, of which nothing has been learned
 */
record Replayed(Compilation compilation, String error, List<String> secrets) {}
