package flyloft.yaml;

/** Ruby's {@code :name}. */
public record Symbol(String name) {}
