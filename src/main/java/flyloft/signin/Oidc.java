package flyloft.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An OpenID Connect provider. Its metadata and keys are read afresh for each sign-in, so a new key
 * works at once.
 */
record Oidc(
    OAuthClient client,
    String issuer,
    List<String> scopes,
    String nameClaim,
    String groupsClaim,
    List<String> requiredGroups)
    implements Provider {
  static final String SOURCE = "oidc";

  private static final String ISSUER = "access.oidc.issuer";
  // Never "none", nor an HMAC, whose key would be the client's own secret.
  private static final Set<JWSAlgorithm> ALGORITHMS =
      Stream.concat(JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
          .collect(Collectors.toUnmodifiableSet());

  static Optional<Oidc> from(Settings settings) {
    List<String> scopes = settings.texts("access.oidc.scopes");
    if (!scopes.contains("openid") || !scopes.stream().allMatch(scope -> scope.matches("[!-~]+"))) {
      throw new SettingException("access.oidc.scopes", "give a list of words that includes openid");
    }
    List<String> requiredGroups = settings.texts("access.oidc.required-groups");
    return settings
        .optionalText(ISSUER)
        .map(
            issuer ->
                new Oidc(
                    OAuthClient.from(settings, SOURCE, ISSUER),
                    OAuthClient.url(ISSUER, issuer),
                    scopes,
                    SignInSettings.required(settings, "access.oidc.name-claim", ISSUER),
                    SignInSettings.required(settings, "access.oidc.groups-claim", ISSUER),
                    requiredGroups));
  }

  @Override
  public String source() {
    return SOURCE;
  }

  @Override
  public URI authorization(Trip trip) {
    return new AuthenticationRequest.Builder(
            ResponseType.CODE, Scope.parse(scopes), client.id(), client.callback())
        .endpointURI(checked(discover().getAuthorizationEndpointURI()))
        .state(new State(trip.state()))
        .nonce(new Nonce(trip.nonce()))
        .codeChallenge(new CodeVerifier(trip.verifier()), CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  private OIDCProviderMetadata discover() {
    URI url = URI.create(OAuthClient.withoutSlash(issuer) + "/.well-known/openid-configuration");
    try {
      OIDCProviderMetadata metadata =
          OIDCProviderMetadata.parse(client.json(client.get(url, null)).toString());
      if (!metadata.getIssuer().getValue().equals(issuer)) {
        throw client.failure("the provider gives its issuer as " + metadata.getIssuer());
      }
      return metadata;
    } catch (ParseException e) {
      throw client.failure(url + ": " + e.getMessage());
    }
  }

  private URI checked(@Nullable URI endpoint) {
    if (endpoint == null || !OAuthClient.isPrivate(endpoint)) {
      throw client.failure("the provider's metadata lacks an https endpoint: it has " + endpoint);
    }
    return endpoint;
  }

  @Override
  public Identity identify(String code, Trip trip) {
    OIDCProviderMetadata metadata = discover();
    JsonNode tokens =
        client.redeem(
            checked(metadata.getTokenEndpointURI()), authentication(metadata), code, trip);
    JsonNode claims = validated(tokens.path("id_token").asText(), metadata, trip);
    // Some providers keep the ID token small.
    if ((claim(claims, nameClaim).isMissingNode() || claim(claims, groupsClaim).isMissingNode())
        && metadata.getUserInfoEndpointURI() != null) {
      claims =
          withUserInfo(
              claims,
              checked(metadata.getUserInfoEndpointURI()),
              tokens.path("access_token").asText());
    }
    return identity(claims);
  }

  private ClientAuthentication authentication(OIDCProviderMetadata metadata) {
    List<ClientAuthenticationMethod> methods = metadata.getTokenEndpointAuthMethods();
    return methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
        ? new ClientSecretBasic(client.id(), client.secret())
        : new ClientSecretPost(client.id(), client.secret());
  }

  private JsonNode validated(String idToken, OIDCProviderMetadata metadata, Trip trip) {
    IDTokenValidator validator =
        new IDTokenValidator(
            new Issuer(issuer),
            client.id(),
            new JWSVerificationKeySelector<>(ALGORITHMS, new ImmutableJWKSet<>(keys(metadata))),
            null);
    try {
      return Json.read(
          validator
              .validate(JWTParser.parse(idToken), new Nonce(trip.nonce()))
              .toJSONString()
              .getBytes(UTF_8));
    } catch (BadJOSEException | JOSEException | java.text.ParseException e) {
      throw new Problem(401, "The ID token is not valid: %.200s".formatted(e.getMessage()));
    }
  }

  private JWKSet keys(OIDCProviderMetadata metadata) {
    try {
      return JWKSet.parse(
          client.json(client.get(checked(metadata.getJWKSetURI()), null)).toString());
    } catch (java.text.ParseException e) {
      throw client.failure(metadata.getJWKSetURI() + ": " + e.getMessage());
    }
  }

  private JsonNode withUserInfo(JsonNode claims, URI endpoint, String accessToken) {
    if (client.json(client.get(endpoint, accessToken)) instanceof ObjectNode info
        && info.path("sub").equals(claims.path("sub"))) {
      return info.setAll((ObjectNode) claims);
    }
    throw client.failure(endpoint + " does not speak of the ID token's subject");
  }

  private static JsonNode claim(JsonNode claims, String name) {
    return name.startsWith("/") ? claims.at(name) : claims.path(name);
  }

  private Identity identity(JsonNode claims) {
    String subject = claims.path("sub").asText();
    String name = claim(claims, nameClaim).textValue();
    if (name == null) {
      throw new Problem(
          403, "The provider sent no claim '" + nameClaim + "' (flyloft.access.oidc.name-claim)");
    }
    if (subject.length() > 255 || !Json.isStorable(subject)) {
      throw new Problem(401, "The ID token is not valid: its subject cannot be stored");
    }
    if (nameClaim.equals("email") && !claims.path("email_verified").asBoolean(true)) {
      throw new Problem(403, "The provider has not verified your mail address");
    }
    JsonNode given = claim(claims, groupsClaim);
    List<String> groups =
        (given.isArray() ? given.valueStream() : Stream.of(given))
            .filter(JsonNode::isTextual)
            .map(JsonNode::asText)
            .toList();
    return new Identity(
        SOURCE,
        // A subject is unique only at its issuer.
        issuer + " " + subject,
        name,
        claims.path("name").textValue(),
        claims.path("email").textValue(),
        groups,
        requiredGroups.isEmpty() || !Collections.disjoint(groups, requiredGroups));
  }
}
