package flyloft.ca.x509;

import flyloft.http.Problem;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.interfaces.ECKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.ContentVerifierProvider;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;

/** RSA and EC keys. All work with them goes through the JVM's default providers. */
public final class Keys {
  private static final AlgorithmIdentifier RSA =
      new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE);

  private Keys() {}

  /** Takes PKCS#1, PKCS#8 or SEC 1. */
  public static PrivateKey parse(String pem, String source) {
    List<Pem> blocks = Pem.parse(pem, source, "PRIVATE KEY");
    if (blocks.size() != 1) {
      throw Problem.invalid(source + " must hold one PEM private key, and holds " + blocks.size());
    }
    return Der.untrusted(
        source + " holds no usable RSA or EC key", () -> decode(asPkcs8(blocks.get(0))));
  }

  private static byte[] asPkcs8(Pem block) {
    return Der.trusted(
        () ->
            switch (block.type()) {
              case "RSA PRIVATE KEY" ->
                  new PrivateKeyInfo(RSA, RSAPrivateKey.getInstance(block.der())).getEncoded();
              case "EC PRIVATE KEY" -> {
                ECPrivateKey key = ECPrivateKey.getInstance(block.der());
                var curve =
                    new AlgorithmIdentifier(
                        X9ObjectIdentifiers.id_ecPublicKey, key.getParametersObject());
                yield new PrivateKeyInfo(curve, key).getEncoded();
              }
              default -> block.der();
            });
  }

  public static PrivateKey decode(byte[] pkcs8) {
    KeyFactory factory = factory(PrivateKeyInfo.getInstance(pkcs8).getPrivateKeyAlgorithm());
    return Der.trusted(() -> factory.generatePrivate(new PKCS8EncodedKeySpec(pkcs8)));
  }

  /** An RSA key is written as PKCS#1, as Puppet writes it. */
  public static String pem(PrivateKey key) {
    return key instanceof ECKey
        ? Pem.text("PRIVATE KEY", key.getEncoded())
        : Pem.text("RSA PRIVATE KEY", Der.of(rsaParts(key)));
  }

  public static String publicPem(PrivateKey key) {
    return Pem.text("PUBLIC KEY", Der.of(publicOf(key)));
  }

  public static SubjectPublicKeyInfo publicOf(PrivateKey key) {
    return Der.trusted(
        () -> {
          if (key instanceof ECKey) {
            PrivateKeyInfo info = PrivateKeyInfo.getInstance(key.getEncoded());
            var secret = (ECPrivateKeyParameters) PrivateKeyFactory.createKey(info);
            byte[] point = secret.getParameters().getG().multiply(secret.getD()).getEncoded(false);
            return new SubjectPublicKeyInfo(info.getPrivateKeyAlgorithm(), point);
          }
          RSAPrivateKey parts = rsaParts(key);
          return new SubjectPublicKeyInfo(
              RSA, new RSAPublicKey(parts.getModulus(), parts.getPublicExponent()));
        });
  }

  private static RSAPrivateKey rsaParts(PrivateKey key) {
    return RSAPrivateKey.getInstance(
        Der.trusted(PrivateKeyInfo.getInstance(key.getEncoded())::parsePrivateKey));
  }

  public static boolean same(SubjectPublicKeyInfo one, SubjectPublicKeyInfo other) {
    return one.getPublicKeyData().equals(other.getPublicKeyData());
  }

  public static ContentSigner signer(PrivateKey key) {
    String algorithm = "SHA256withRSA";
    if (key instanceof ECKey ec) {
      algorithm =
          ec.getParams().getOrder().bitLength() > 256 ? "SHA384withECDSA" : "SHA256withECDSA";
    }
    JcaContentSignerBuilder builder = new JcaContentSignerBuilder(algorithm);
    return Der.trusted(() -> builder.build(key));
  }

  public static ContentVerifierProvider verifier(SubjectPublicKeyInfo key) {
    KeyFactory factory = factory(key.getAlgorithm());
    return Der.trusted(
        () ->
            new JcaContentVerifierProviderBuilder()
                .build(factory.generatePublic(new X509EncodedKeySpec(key.getEncoded()))));
  }

  private static KeyFactory factory(AlgorithmIdentifier algorithm) {
    boolean ec = algorithm.getAlgorithm().equals(X9ObjectIdentifiers.id_ecPublicKey);
    if (!ec && !algorithm.getAlgorithm().equals(RSA.getAlgorithm())) {
      throw Problem.invalid("Only RSA and EC keys are supported, not " + algorithm.getAlgorithm());
    }
    return Der.trusted(() -> KeyFactory.getInstance(ec ? "EC" : "RSA"));
  }
}
