# frozen_string_literal: true

module Flyloft
  # What one compile read. It holds keys only: Java digests the values, from the request.
  class Trace
    # A plain field, as the hooks are hot and a JRuby compiles one catalog at a time.
    class << self
      attr_accessor :current
    end

    # origins: the Read behind an expression's hash. running: the innermost function or template.
    attr_reader :recording, :reads, :origins, :held, :running

    # What a copy of all variables counts as: :all of them, none while :muted, or the :keyed ones asked for.
    attr_accessor :copies
    # offered: the Read that is the first argument of the function about to run. sought: the left side of `in`.
    attr_accessor :muted, :offered, :sought

    def initialize(recording, environment)
      @recording = recording
      @findings = recording.findings
      @places = Places.new(environment)
      @reads = []
      @names = {}
      @inputs = Set.new
      @origins, @seen, @declared = Array.new(3) { {}.compare_by_identity }
      @copies = :all
      @muted = true
      @findings.locate_with(-> { @places.current })
    end

    # Java must not call into a JRuby that has gone back to the pool.
    def close
      @findings.locate_with(nil)
    end

    # Only a hash can be narrowed, and only a volatile fact needs its place.
    def read(name, value)
      return value if @muted

      if value.is_a?(Hash) || Volatility::NAMES.key?(name)
        @reads << Read.new(-name, [-name], value)
      else
        @names[name] = true
      end
      value
    end

    def depend(*input)
      @inputs << input unless @muted
    end

    # As depend, for an input that may take in a volatile fact.
    def take(input, line = nil)
      what = @inputs.add?(input) && Volatility.describe(input)
      @findings.reads_volatile(what, @places.name(*line), @places.current) if what
    end

    # line is the file and line of Ruby, if that is the cause.
    def uncacheable(kind, reason, line = nil)
      @recording.uncacheable(kind, reason, @places.name(*line))
    end

    def failed(error)
      @findings.failed_at(@places.name(error.file, error.line))
    end

    # Each use of something that can be declared has to come through here.
    def declared?(kind, name)
      @findings.runs(kind, name)
    end

    def excused?
      @declared[@running]
    end

    def first_sight?(object)
      !@seen.key?(object) && (@seen[object] = true)
    end

    def code_trace
      @code_trace ||= CodeTrace.new
    end

    def held!
      @held ||= HeldVariables.new(self)
    end

    # Runs a function or template. Whatever it reads, and nothing within it claims, is its own doing.
    def run(code, arguments = nil, &body)
      outer = @running
      from = @reads.size
      @running = code
      meet(code) unless @declared.key?(code)
      path = arguments && code.preview&.call(self, arguments)
      @offered = nil
      copying(code.keyed? ? :keyed : :all) { path ? narrowing(path, &body) : yield }
    ensure
      @running = outer
      claim(from) { |read| code.explain(read, @reads) } if @reads.size > from
    end

    # What a block of Ruby reads would be put down to the function that calls it back.
    def lends_block(callee)
      uncacheable('ruby', "#{@running.label} passes a block to #{callee.label}") if @running && !excused?
    end

    # For Puppet's own work in the middle of a function.
    def aside
      outer = @running
      @running = nil
      yield
    ensure
      @running = outer
    end

    def copying(mode)
      outer = @copies
      @copies = mode
      yield
    ensure
      @copies = outer
    end

    # The block uses only this path of the variable that the path starts with. Nil if that is not known.
    def narrowing(path)
      from = @reads.size
      yield
    ensure
      claim(from) { |read| read.descend(path.drop(1)) if path && read.of?(path[0]) } if @reads.size > from
    end

    def inputs
      @held&.finish(@declared.keys)
      keys = @reads.map do |read|
        key = read.key
        what = !read.value.nil? && Volatility.describe(key)
        @findings.reads_volatile(what, @places.name(*read.ruby), @places.of(read.place)) if what
        key
      end
      @inputs.to_a | keys | @names.keys.map { |name| ['var', name] }
    end

    private

    def meet(code)
      @declared[code] = code.name && declared?(code.kind, code.name)
      uncacheable('ruby', code.impurity, code.impure_line) if code.impurity && !@declared[code]
      @inputs.merge(code.steady_inputs)
      code.volatile_inputs.each { |input, line| take(input, line) unless input[0] == 'ivar' }
    end

    def claim(from)
      @reads.drop(from).each do |read|
        next if read.place

        read.place = Places.caller_in_manifest
        yield read
      end
    end
  end
end
