# frozen_string_literal: true

# What the agent calls to read a value of flyloft::secret(), with its own private key.
#
# @api private
Puppet::Functions.create_function(:'flyloft::decrypt') do
  dispatch :decrypt do
    param 'Sensitive[String]', :text
    return_type 'Sensitive[String]'
  end

  def decrypt(text)
    require_relative '../../../puppet_x/flyloft/node_cipher'
    files = Puppet::X509::CertProvider.new
    key = files.load_private_key(Puppet[:certname], required: true, password: files.load_private_key_password)
    Puppet::Pops::Types::PSensitiveType::Sensitive.new(PuppetX::Flyloft::NodeCipher.decrypt(text.unwrap, key))
  rescue PuppetX::Flyloft::NodeCipher::Unreadable => e
    raise Puppet::Error, "A value of flyloft::secret() #{e.message}"
  end
end
