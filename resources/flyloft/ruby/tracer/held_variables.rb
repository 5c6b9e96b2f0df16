# frozen_string_literal: true

module Flyloft
  # Follows a hash of facts into a variable, as in $memory = $facts['memory']. From then on the variable's
  # own table records each read as one of the facts, so the assignment needs only their shape.
  class HeldVariables
    Model = Puppet::Pops::Model

    # A scope's table, or the table of qualified names, that holds such a variable.
    module Table
      def held
        @held ||= {}
      end

      def [](name)
        path, value = @held[name]
        return super unless path

        Trace.current&.reads&.push(Read.new(-name, path.dup, value))
        value
      end

      # What a template takes of its copy is added when the compile ends.
      def add_entries_to(*)
        trace = Trace.current
        @held.each_value { |path, _| trace.take(['var', *path]) } if trace && trace.copies != :muted
        super
      end
    end

    def initialize(trace)
      @trace = trace
      @paths = Hash.new { |all, name| all[name] = Set.new }
      @assigned = {}.compare_by_identity
    end

    def assign(expression, read, scope)
      name = expression.left_expr.expr.value
      entry = [read.path.dup.freeze, read.value]
      scope.effective_symtable(false).extend(Table).held[name] = entry
      qualified = scope.is_topscope? ? name : "#{scope.source&.name}::#{name}"
      table = scope.compiler.qualified_variables
      table.extend(Table).held[qualified] = entry if table.fetch(qualified, nil).equal?(read.value)
      @paths[name] << entry[0]
      (@assigned[expression] ||= []) << read
    end

    # An assignment has a value too, which counts in full unless it is seen to go nowhere.
    def discard(expression)
      return if @assigned.empty?

      case expression
      when Model::AssignmentExpression then @assigned.delete(expression)&.each { |read| read.narrow('has') }
      when Model::BlockExpression then discard(expression.statements.last)
      when Model::IfExpression then [expression.then_expr, expression.else_expr].each { |branch| discard(branch) }
      when Model::CaseExpression then expression.options.each { |option| discard(option.then_expr) }
      end
    end

    def discard_all_but_last(statements)
      statements[0...-1].each { |statement| discard(statement) } unless @assigned.empty?
    end

    # Any template may have seen any variable of the name that it uses.
    def finish(codes)
      codes.each do |code|
        code.inputs.each do |(kind, name, *keys), line|
          @paths.fetch(name, []).each { |path| @trace.take(['var', *path, *keys], line) } if kind == 'ivar'
        end
      end
    end
  end
end
