package flyloft.catalog;

/** An environment as a server has it. Servers with one generation would compile alike. */
public record Target(String environment, String generation) {}
