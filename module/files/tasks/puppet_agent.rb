# frozen_string_literal: true

require 'json'
require 'rbconfig'
require_relative '../../lib/puppet_x/flyloft/node/command'

module FlyloftNode
  # This node's own Puppet.
  module PuppetAgent
    # Where Puppet's packages keep their programs, which is often not on PATH.
    BIN = RbConfig::CONFIG.fetch('bindir')

    # On Windows, puppet is a batch file, which would need a shell.
    def self.command
      return [RbConfig.ruby, File.join(BIN, 'puppet')] if Gem.win_platform?

      [Command.find('puppet', BIN) || raise(Failure, "There is no puppet on PATH or in #{BIN}")]
    end

    def self.settings(*names)
      JSON.parse(Command.new.run(*command, 'config', 'print', '--section', 'agent', '--render-as', 'json', *names))
    rescue JSON::ParserError
      raise Failure, 'puppet config print gave no JSON'
    end
  end
end
