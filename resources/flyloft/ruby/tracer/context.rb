# frozen_string_literal: true

module Flyloft
  # Where in a file the screen is, which decides when the code there runs and how long its state lasts.
  class Context
    # kind is that of the Screen.
    def initialize(kind)
      @kind = kind
      @nesting = []
    end

    # kind is :block, with the name of the method that takes it, or one of Ripper's kinds of definition.
    def within(kind, name)
      @nesting.push([kind, name])
      yield
    ensure
      @nesting.pop
    end

    # A function's own object outlives the compile, and so does a module's or a class's.
    def instance_state_allowed?
      @kind == :library && definitions.last(2) == %i[class def]
    end

    # Whether this runs only while the function or template does, and never as its file is loaded.
    def per_call?
      return false if @kind == :library
      return (definitions - [:def]).empty? if @kind == :template
      return @nesting.include?([:block, 'newfunction']) unless @nesting.first == [:block, 'create_function']

      definitions == [:def] && !@nesting.include?([:def, 'initialize'])
    end

    # The constant, or self, in which this assignment keeps something for a later call. Nil if none.
    def state_in(assignment)
      target = assignment[1]
      return 'self' if Syntax.token?(target[1], :@kw, 'self') && !instance_state_allowed?
      return Syntax.constant(target[1]) if %i[aref_field field].include?(target[0])

      Syntax.constant(target) if target[0] != :var_field || lasts?(assignment.last)
    end

    private

    # An empty collection in a constant can only be there to be filled.
    def lasts?(value)
      Syntax.empty_collection?(value) || (per_call? && Syntax.computed?(value))
    end

    def definitions
      @nesting.map(&:first) - [:block]
    end
  end
end
