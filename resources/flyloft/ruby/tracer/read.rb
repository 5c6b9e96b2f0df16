# frozen_string_literal: true

module Flyloft
  # A top-scope variable that was handed out. It counts in full until its consumer proves that it took less.
  class Read
    # place: an expression, or the file and line of the call that made the read. ruby: the line within that call.
    attr_accessor :value, :place, :ruby
    attr_reader :path

    def initialize(name, path, value)
      @name = name
      @kind = 'var'
      @path = path
      @value = value
    end

    # A class's variable is found under several names, so only their last parts are compared.
    def self.leaf(name)
      name.rpartition('::').last
    end

    def leaf
      Read.leaf(@name)
    end

    def of?(name)
      leaf == Read.leaf(name)
    end

    # Java follows a path through hashes only.
    def descend(keys)
      @path.concat(keys.take_while { |key| key.is_a?(String) })
    end

    # kind is one that flyloft.catalog.TopScope knows.
    def narrow(kind, *keys)
      @kind = kind
      @path.concat(keys)
      self
    end

    def branch(kind, keys)
      Read.new(@name, @path.dup, @value).narrow(kind, *keys).tap { |read| read.place = place }
    end

    def key
      [@kind, *@path]
    end
  end
end
