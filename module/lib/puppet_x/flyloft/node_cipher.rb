# frozen_string_literal: true

require 'openssl'

module PuppetX
  module Flyloft
    # Reads what the server's flyloft.secrets.NodeCipher writes.
    module NodeCipher
      # The message completes a sentence about the value.
      class Unreadable < StandardError; end

      TAG_BYTES = 16

      class << self
        def decrypt(text, key)
          capsule, sealed = parse(text)
          secret = key.is_a?(OpenSSL::PKey::EC) ? with_ecdh(key, capsule) : with_rsa(key, capsule)
          value = unseal(sealed, OpenSSL::Digest.digest('SHA256', secret + capsule))
          value.force_encoding(Encoding::UTF_8).valid_encoding? ? value : value.b
        rescue OpenSSL::OpenSSLError
          raise Unreadable, 'is encrypted for another key. It may come from an exported resource, or from a ' \
                            'catalog that was kept from before this node got a new key'
        end

        private

        def parse(text)
          parts = text.match(%r{\Av1\.([\w+/=]*+)\.([\w+/=]{24}[\w+/=]*+)\z})
          raise Unreadable, 'has a form that this version of the flyloft module does not know' unless parts
          return parts.captures.map { |part| part.unpack1('m') } unless parts[1].empty?

          raise Unreadable, "is encrypted for nobody, as the server did not get this node's certificate with the " \
                            'request. Another client may have asked, or a proxy may not pass on X-Client-Cert'
        end

        def with_rsa(key, capsule)
          key.private_decrypt(capsule, OpenSSL::PKey::RSA::PKCS1_OAEP_PADDING)
        end

        def with_ecdh(key, capsule)
          key.dh_compute_key(OpenSSL::PKey::EC::Point.new(key.group, OpenSSL::BN.new(capsule, 2)))
        end

        def unseal(sealed, key)
          cipher = OpenSSL::Cipher.new('aes-256-gcm').decrypt
          cipher.key = key
          cipher.iv = "\0" * 12
          cipher.auth_tag = sealed[-TAG_BYTES..]
          body = sealed[0...-TAG_BYTES]
          (body.empty? ? body : cipher.update(body)) + cipher.final
        end
      end
    end
  end
end
