# frozen_string_literal: true

# Flyloft's Hiera backend for `puppet lookup` on a server. Puppet Server has its own, and never calls this.
Puppet::Functions.create_function(:flyloft_lookup) do
  # Puppet asks for this key before any other. From then on, the backend answers in the function's place.
  dispatch :take_over do
    param "Enum['lookup_options']", :key
    param 'Hash', :options
    param 'Puppet::LookupContext', :context
  end

  def take_over(key, _options, context)
    raise Puppet::Error, 'flyloft_lookup needs Flyloft, with flyloft.hiera.enabled' if defined?(Puppet::Server::Master)

    require_relative '../../puppet_x/flyloft/backend'
    require_relative '../../puppet_x/flyloft/remote_session'
    Flyloft::HieraLookup.sessions = -> { Flyloft::RemoteSession.new }
    invocation = context.invocation
    merge = Puppet::Pops::MergeStrategy.strategy('hash')
    Flyloft::HieraLookup.backend(invocation).lookup(key, invocation, merge, context.module_name)
  end
end
