# frozen_string_literal: true

# Encrypts a value for the node that asks for its catalog. Its agent decrypts it, and treats it as Sensitive.
#
# @example
#   file { '/etc/app/password': content => flyloft::secret($password), mode => '0600' }
Puppet::Functions.create_function(:'flyloft::secret') do
  # @param value What only the node may read.
  dispatch :secret do
    param 'Variant[String, Sensitive[String]]', :value
    return_type 'Deferred'
  end

  def secret(value)
    # A server redacts whatever a compile makes Sensitive.
    value = Puppet::Pops::Types::PSensitiveType::Sensitive.new(value) if value.is_a?(String)
    compiler = closure_scope.compiler
    # Puppet 8 hides the result of a deferred call only if one of its arguments is Sensitive.
    return deferred('flyloft::decrypt', compiler.flyloft_encrypt(value)) if compiler.respond_to?(:flyloft_encrypt)
    return deferred('get', value, '') if closure_scope['trusted']['authenticated'] == 'local'

    raise Puppet::Error, 'flyloft::secret() needs Flyloft in the Puppet Server that compiles'
  end

  def deferred(function, *arguments)
    Puppet::Pops::Types::TypeFactory.deferred.create(function, arguments)
  end
end
