package flyloft.catalog;

import flyloft.code.CodeUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a compile read, and the digest of what it held.
 *
 * @param type the label of a {@link Type}; any other comes from a later version, and never holds
 * @param code for {@link Type#CODE}, the part of the environment that counts; without it, all does
 */
record Input(String type, List<List<String>> keys, String digest, @Nullable CodeUse code) {
  Input(String type, List<List<String>> keys, String digest) {
    this(type, keys, digest, null);
  }

  /** In the order of checking, cheapest first. A label is also the reason given for a miss. */
  enum Type {
    /** The tracer, Puppet, JRuby, and the settings that steer a compile. */
    RUNTIME("runtime"),
    /** The files of the environment that the key names. */
    CODE("code"),
    /** The very files of that environment on this server, with their times and owners. */
    CODE_METADATA("code-metadata"),
    /** This server's JRubies, when they hold Ruby that the disk no longer has. */
    INTERPRETERS("interpreters"),
    /** What the operator declares of the code that ran. A key is a kind and a name. */
    DECLARATIONS("declarations"),
    /** The client's name and extensions. */
    TRUSTED("trusted"),
    /** The key on the client's certificate, for which {@code flyloft::secret()} encrypts. */
    CERTIFICATE("certificate"),
    /** Paths into the top scope: facts and server facts. */
    VARIABLES("facts"),
    /** Settings that the code asked for by name; an empty key stands for all. */
    SETTINGS("settings"),
    /** Files and directories outside the code. */
    PATHS("file"),
    /**
     * Whether there is a code id, and what shapes a static catalog; with a key, its files' owner.
     */
    CODE_ID("code-id"),
    /**
     * What groups and Flyloft's ENC give the node, and its external data: see {@link Classified}.
     */
    CLASSIFIER("classifier"),
    /** The output of an ENC, or of trusted_external_command. */
    COMMANDS("classification"),
    /** What flyloft_lookup answered. The keys are a {@code hiera.lookup.Questions}. */
    HIERA("hiera"),
    /** What collectors got. A key is a type, the collecting node and its filter in JSON. */
    EXPORTS("exports"),
    /** What puppetdb_query answered. A key is the query in JSON. */
    QUERIES("query");

    final String label;

    Type(String label) {
      this.label = label;
    }
  }
}
