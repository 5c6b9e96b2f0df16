# frozen_string_literal: true

module Flyloft
  # Names files and lines, as flyloft.catalog.Place holds them.
  class Places
    # Puppet also stacks each file that it begins to evaluate, with line 0, and the text of inline_epp.
    def self.caller_in_manifest
      top = Puppet::Pops::PuppetStack.top_of_stack
      top.empty? || in_file?(top) ? top : Puppet::Pops::PuppetStack.stacktrace.find { |call| in_file?(call) } || top
    end

    def self.in_file?((file, line))
      line.positive? && file != 'inlined-epp-text'
    end

    def initialize(environment)
      @environment = environment
    end

    def current
      name(*Places.caller_in_manifest)
    end

    def of(place)
      place.is_a?(Puppet::Pops::Model::Positioned) ? name(place.file, place.line) : name(*place)
    end

    def name(file = nil, line = nil)
      return '' if file.nil? || file == 'unknown'

      @home ||= @environment.configuration&.path_to_env.to_s
      file = @home.empty? ? file.to_s : file.to_s.delete_prefix("#{@home}/")
      line.to_i.positive? ? "#{file}:#{line}" : file
    end
  end

  # Which reads keep a node from ever hitting. That is only reported: a digest decides every hit.
  module Volatility
    NAMES = Flyloft.bridge.volatile_facts.to_a.to_h { |name| [name, true] }.freeze
    # Parts of memory and mountpoints that do not change from run to run.
    STEADY = %w[total total_bytes size size_bytes device filesystem options].freeze

    # The read as Puppet code would write it, or nil if it is steady.
    def self.describe(input)
      kind, name, *keys = input
      return 'every variable' if kind == 'all'
      return unless %w[var ivar].include?(kind) && volatile?(name == 'facts' ? keys : [name, *keys])

      "$#{name}#{keys.map { |key| "['#{key}']" }.join}"
    end

    def self.volatile?(path)
      path.empty? || (NAMES.key?(path[0]) && !STEADY.include?(path.last))
    end
  end
end
