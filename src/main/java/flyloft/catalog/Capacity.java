package flyloft.catalog;

/**
 * The sizes of this server's pools: of JRubies, of Jetty's threads, and of database connections.
 */
public record Capacity(int jrubies, int threads, int connections) {}
