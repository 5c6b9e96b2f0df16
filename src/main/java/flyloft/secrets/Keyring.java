package flyloft.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Random;
import flyloft.config.PrivateFiles;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.db.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts and digests what rests in Postgres. The working keys are there too, encrypted under the
 * key file, so every server has the same ones and the file can change without touching the data.
 */
public final class Keyring {
  private static final String SETTING = "encryption.key-file";

  private final Aead data;
  private final SecretKeySpec digestKey;

  private Keyring(Aead data, byte[] digestKey) {
    this.data = data;
    this.digestKey = new SecretKeySpec(digestKey, "HmacSHA256");
  }

  /** Makes the key file if it is missing and the database is new. */
  public static Keyring open(Settings settings, Database database) {
    Path file =
        settings.optionalPath(SETTING).orElse(settings.path("data-dir").resolve("encryption.key"));
    try {
      AeadConfig.register();
      Aead master = new AesGcmJce(readKey(file, database));
      byte[] freshKeyset =
          TinkProtoKeysetFormat.serializeKeyset(
              KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM),
              InsecureSecretKeyAccess.get());
      KeysetHandle keyset =
          TinkProtoKeysetFormat.parseKeyset(
              workingKey(database, master, "data", freshKeyset), InsecureSecretKeyAccess.get());
      return new Keyring(
          keyset.getPrimitive(RegistryConfiguration.get(), Aead.class),
          workingKey(database, master, "digest", Random.randBytes(32)));
    } catch (IOException e) {
      throw new SettingException(SETTING, "cannot use " + file + ": " + e);
    } catch (GeneralSecurityException e) {
      throw new SettingException(SETTING, file + " is not the key of " + database.describe());
    }
  }

  private static byte[] readKey(Path file, Database database) throws IOException {
    if (!Files.exists(file)) {
      if (!database.query(KeyringStore::isEmpty)) {
        throw new SettingException(
            SETTING, file + " is missing, and the database has a key: copy it from another server");
      }
      PrivateFiles.write(file, PrivateFiles.randomSecret() + "\n");
    }
    String base64 = Files.readString(file, ISO_8859_1).replaceAll("[^\\p{Graph}]", "");
    if (!base64.matches("[A-Za-z0-9+/]{43}=?")) {
      throw new SettingException(SETTING, file + " must hold 32 bytes in Base64");
    }
    return Base64.getDecoder().decode(base64);
  }

  private static byte[] workingKey(Database database, Aead master, String name, byte[] fresh)
      throws GeneralSecurityException {
    byte[] context = name.getBytes(UTF_8);
    byte[] sealed = master.encrypt(fresh, context);
    return master.decrypt(database.query(db -> KeyringStore.findOrAdd(db, name, sealed)), context);
  }

  /**
   * Encrypts. The result begins with the id of its key.
   *
   * @param context what this is and whose, so that one row cannot be passed off as another
   */
  public byte[] seal(byte[] plain, String context) {
    try {
      return data.encrypt(plain, context.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot encrypt " + context, e);
    }
  }

  public byte[] unseal(byte[] sealed, String context) {
    try {
      return data.decrypt(sealed, context.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot decrypt " + context, e);
    }
  }

  /** A content address that reveals nothing of a guessable value. */
  public byte[] digest(byte[] content) {
    try {
      Mac mac = Mac.getInstance(digestKey.getAlgorithm());
      mac.init(digestKey);
      return mac.doFinal(content);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
