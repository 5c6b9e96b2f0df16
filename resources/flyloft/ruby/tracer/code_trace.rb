# frozen_string_literal: true

module Flyloft
  # The code and data that one compile used.
  class CodeTrace
    def self.current
      Trace.current&.code_trace
    end

    # The names that it used, as a node of the CodeGraph; the modules; and what it asked of YAML files.
    attr_reader :names, :modules, :yaml

    def initialize
      @names = CodeGraph::Node.new(:compile, '')
      @modules = Set.new
      @yaml = {}.compare_by_identity
      @by_key = false
    end

    # The block parses a data file, of which only the keys that are asked will count.
    def by_key
      @by_key = true
      yield
    ensure
      @by_key = false
    end

    def by_key?
      @by_key
    end
  end
end
