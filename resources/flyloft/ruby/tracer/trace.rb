# frozen_string_literal: true

module Flyloft
  # What one compile read. It holds keys only: Java digests the values, from the request.
  class Trace
    # A top-scope variable that was handed out. Its path grows as its consumer proves it took one key.
    Read = Struct.new(:path, :value)

    # A plain field, as the hooks are hot and a JRuby compiles one catalog at a time.
    class << self
      attr_accessor :current
    end

    attr_reader :recording, :reads, :origins

    # What a copy of all variables counts as: :all of them, none while :muted, or the :keyed ones asked for.
    attr_accessor :copies
    attr_accessor :muted

    def initialize(recording)
      @recording = recording
      @reads = []
      @origins = {}.compare_by_identity
      @inputs = Set.new
      @seen = {}.compare_by_identity
      @copies = :all
      @muted = true
    end

    def read(name, value)
      @reads << Read.new([name], value) unless @muted
      value
    end

    def depend(*input)
      @inputs << input unless @muted
    end

    def uncacheable(kind, reason)
      @recording.uncacheable(kind, reason)
    end

    def first_sight?(object)
      !@seen.key?(object) && (@seen[object] = true)
    end

    # Runs a function or template.
    def run(code, arguments = nil, &body)
      if first_sight?(code)
        uncacheable('ruby', code.impurity) if code.impurity
        @inputs.merge(code.inputs)
      end
      path = arguments && code.summary&.call(arguments)
      copying(code.keyed? ? :keyed : :all) { path ? narrowing(path, &body) : body.call }
    end

    def copying(mode)
      outer = @copies
      @copies = mode
      yield
    ensure
      @copies = outer
    end

    # The block uses only this path of the variable that the path starts with.
    def narrowing(path)
      from = @reads.size
      result = yield
      name = path[0].delete_prefix('::')
      keys = path.drop(1).take_while { |key| key.is_a?(String) }
      @reads.drop(from).each { |read| read.path.concat(keys) if read.path == [name] }
      result
    end

    def inputs
      @inputs.to_a | @reads.map(&:path).uniq.map { |path| ['var', *path] }
    end
  end
end
