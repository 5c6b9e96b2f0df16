# frozen_string_literal: true

module Flyloft
  # Impact analysis compiles a branch under the name of the environment that it would be merged into.
  module Posing
    private

    def set_node_parameters
      return super unless (name = Flyloft.bridge.recording&.posed_environment)

      node.instance_variable_set(:@server_facts, node.server_facts.merge('environment' => name))
      super
      topscope.instance_variable_get(:@symtable)['environment'] = name
      qualified_variables['environment'] = name
    end

    Flyloft.hook(Puppet::Parser::Compiler, self)
  end
end
