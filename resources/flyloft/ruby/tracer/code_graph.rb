# frozen_string_literal: true

module Flyloft
  # Which of an environment's classes, types and functions need which others.
  #
  # Puppet loads a name once and keeps the result, so a later compile does not repeat what the
  # loading took: the types of a class's parameters, the aliases within an alias. The graph notes
  # that whenever it happens, traced or not, and a compile that uses a name inherits it.
  class CodeGraph
    # A :hostclass, :definition, :type or :function, the :file of a manifest, or the :main manifests.
    class Node
      attr_reader :kind, :name, :needs

      # The file that a function or type has to itself.
      attr_accessor :file

      def initialize(kind, name)
        @kind = kind
        @name = name
        @needs = {}.compare_by_identity
      end

      def need(other)
        @needs[other] = true
      end
    end

    # The node that is being loaded. A plain field, like Trace.current.
    class << self
      attr_accessor :loading
    end

    # After a failed load Puppet may skip a sound file, so what it compiles may follow from any file.
    attr_reader :spoiled

    def initialize
      @nodes = Hash.new { |all, kind| all[kind] = {} }
      @spoiled = false
    end

    def node(kind, name)
      nodes = @nodes[kind]
      nodes[name] ||= begin
        plain = kind == :file ? name : name.to_s.downcase.delete_prefix('::')
        nodes[plain] ||= Node.new(kind, plain)
      end
    end

    def use(kind, name)
      used = node(kind, name)
      (CodeGraph.loading || CodeTrace.current&.names)&.need(used)
      used
    end

    # Uses a name, which needs all that the block uses.
    def load(kind, name)
      outer = CodeGraph.loading
      CodeGraph.loading = use(kind, name)
      yield
    rescue StandardError, ScriptError
      @spoiled = true
      raise
    ensure
      CodeGraph.loading = outer
    end
  end
end
