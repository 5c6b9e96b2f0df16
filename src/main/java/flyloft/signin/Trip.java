package flyloft.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Nonce;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** The secrets of one visit to a provider. The browser carries them, sealed, in a cookie. */
record Trip(String state, String nonce, String verifier, long endsAtMillis) {
  static Trip until(Instant end) {
    return new Trip(
        new State().getValue(),
        new Nonce().getValue(),
        new CodeVerifier().getValue(),
        end.toEpochMilli());
  }

  String seal(Keyring keyring, String source) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(keyring.seal(Json.write(this), "sign-in " + source));
  }

  /** Empty unless this cluster sealed it for this source. */
  static Optional<Trip> unseal(Keyring keyring, String source, String cookie) {
    try {
      return Optional.of(
          Json.read(
              keyring.unseal(Base64.getUrlDecoder().decode(cookie), "sign-in " + source),
              Trip.class));
    } catch (IllegalArgumentException | IllegalStateException forged) {
      return Optional.empty();
    }
  }

  boolean hasState(String given) {
    return MessageDigest.isEqual(state.getBytes(UTF_8), given.getBytes(UTF_8));
  }
}
