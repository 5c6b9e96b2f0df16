# frozen_string_literal: true

require 'puppet/indirector/code'
require 'puppet/node'
require_relative '../../../puppet_x/flyloft/classified_node'
require_relative '../../../puppet_x/flyloft/remote_session'

module Puppet
  class Node
    # For `puppet lookup --compile`. Puppet takes the terminus's name from this class's.
    class Flyloft < Puppet::Indirector::Code
      desc "A node as Flyloft's groups and ENC classify it. It works only on a server."

      def find(request)
        facts = request.options[:facts]
        answer = ::Flyloft::RemoteSession.post(question: 'node', key: request.key, facts: facts&.values || {})
        given = JSON.parse(answer, max_nesting: false)
        return ::Flyloft::ClassifiedNode.build(request, given, facts) if given

        indirection.terminus(Puppet[:external_nodes] == 'none' ? :plain : :exec).find(request)
      end
    end
  end
end
