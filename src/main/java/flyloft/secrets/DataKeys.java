package flyloft.secrets;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import java.security.GeneralSecurityException;

/** The keys that encrypt data, as a Tink keyset: the newest encrypts, and any of them decrypts. */
final class DataKeys {
  private DataKeys() {}

  static byte[] first() {
    try {
      AeadConfig.register();
      return withNewKey(KeysetHandle.newBuilder());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static byte[] withNewKey(byte[] keyset) {
    try {
      return withNewKey(KeysetHandle.newBuilder(parse(keyset)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] withNewKey(KeysetHandle.Builder keys) throws GeneralSecurityException {
    keys.addEntry(
        KeysetHandle.generateEntryFromParameters(PredefinedAeadParameters.AES256_GCM)
            .withRandomId()
            .makePrimary());
    return TinkProtoKeysetFormat.serializeKeyset(keys.build(), InsecureSecretKeyAccess.get());
  }

  static Aead cipher(byte[] keyset) {
    try {
      return parse(keyset).getPrimitive(RegistryConfiguration.get(), Aead.class);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static KeysetHandle parse(byte[] keyset) throws GeneralSecurityException {
    AeadConfig.register();
    return TinkProtoKeysetFormat.parseKeyset(keyset, InsecureSecretKeyAccess.get());
  }
}
