# frozen_string_literal: true

require 'puppet/indirector/code'
require 'puppet/node/facts'
require_relative '../../../puppet_x/flyloft/remote_session'

module Puppet
  class Node
    class Facts
      # For `puppet lookup --node`. Puppet takes the terminus's name from this class's.
      class Flyloft < Puppet::Indirector::Code
        desc "A node's last facts from Flyloft's inventory. It works only on a server."

        def find(request)
          values = JSON.parse(::Flyloft::RemoteSession.post(question: 'facts', key: request.key), max_nesting: false)
          Puppet::Node::Facts.new(request.key, values) unless values.empty?
        end
      end
    end
  end
end
