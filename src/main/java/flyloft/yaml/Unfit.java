package flyloft.yaml;

/**
 * Stands for something that Ruby reads and that is no plain data, so that the rest can be used.
 *
 * @param what completes "it holds ...", and quotes nothing
 */
public record Unfit(String what) {}
