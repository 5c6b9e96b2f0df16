# frozen_string_literal: true

module Flyloft
  # The verdict on one function or template: why it is impure, and what it reads. A line is a file and a number.
  class ModuleCode
    PUPPET_LIB = Puppet.method(:settings).source_location[0].delete_suffix('.rb').concat('/').freeze

    # kind and name: as an operator would declare it. inputs: their lines by input. watched: their lines by call.
    attr_reader :kind, :name, :path, :preview, :impurity, :impure_line, :inputs, :steady_inputs, :volatile_inputs,
                :watched

    # screens are by file: its own first, and then its libraries. suspects are lines by complaint.
    def initialize(kind, name, path, screens: {}, suspects: {}, preview: nil) # rubocop:disable Metrics/ParameterLists
      @kind = kind
      @name = name
      @path = path
      @preview = preview
      complaint, @impure_line = suspects.first
      @impurity = complaint && "#{label} #{complaint}"
      @inputs = located(screens, &:inputs)
      @volatile_inputs = @inputs.select { |input, _| Volatility.describe(input) }
      @steady_inputs = @inputs.keys - @volatile_inputs.keys
      @watched = located(screens, &:watched)
      @watched.each_key { |call| FileReads.watch(call) }
      @screen = screens.values.first
      # What one file shows is not all that it does if it has libraries, or if only a declaration lets it pass.
      @transparent = screens.size == 1 && !@impurity
    end

    def label
      @kind == 'function' ? "#{@name}()" : "template #{@name || '(inline)'}"
    end

    def keyed?
      @transparent && @screen.keyed?
    end

    # Narrows a read that this code made through the scope to the paths that its source shows.
    def explain(read, reads)
      chains = @transparent && @screen.asked[read.leaf]
      read.ruby = line(@screen&.escape) if @screen
      return unless chains

      chains.each { |chain| reads << read.branch(chain.kind, chain.keys).tap { |part| part.ruby = line(chain.line) } }
      read.narrow('has')
    end

    # ERB's Ruby begins with a line that names its encoding.
    def self.line(kind, path, number)
      [path || '(inline template)', number && kind == 'template' ? number - 1 : number]
    end

    private

    def line(number, path = @path)
      ModuleCode.line(path == @path && @kind, path, number)
    end

    def located(screens)
      screens.flat_map { |path, screen| yield(screen).map { |found, number| [found, line(number, path)] } }.to_h
    end
  end
end
