# frozen_string_literal: true

module Flyloft
  # Reads one file of module Ruby, and finds what it names beyond Purity's lists.
  class Screen
    # suspects: what makes it uncacheable. inputs: what it reads without asking the scope.
    # requires: [method, argument] for each library that has to be screened with it.
    attr_reader :suspects, :inputs, :requires, :definitions

    # kind is :function, :library or :template.
    def initialize(code, kind)
      @kind = kind
      @suspects, @inputs, @requires, @definitions, @unresolved = Array.new(5) { Set.new }
      @copies = Set.new
      screen_file(Ripper.sexp(code)[1])
    rescue StandardError, SystemStackError
      # Whether the code is broken or merely new to the screen, the compile must go as it would have.
      @suspects << 'Ruby that the screen cannot read'
    end

    # Whether it calls scope.to_hash, and each time asks for only one key.
    def keyed?
      @copies == Set[:keyed]
    end

    # The constants and methods that it names, and that neither Purity nor these definitions explain.
    def unexplained(definitions)
      @unresolved.reject { |name| definitions.include?(name[/[^:]+\z/]) && !Purity.foreign?(name) }
    end

    private

    def screen_file(statements)
      @in_instance = false
      visit(statements)
      return if @kind == :template

      # Blocks close over these, so they last from one call to the next.
      @suspects << 'a variable outside any method' if statements.any? { |node| outer_assignment?(node) }
    end

    def outer_assignment?(node)
      case node.first
      when :assign, :opassign then Syntax.token?(node[1], :@ident)
      when :massign then true
      when :module, :class then node.last[1].any? { |inner| inner.is_a?(Array) && outer_assignment?(inner) }
      end
    end

    def visit(node)
      return unless node.is_a?(Array)
      return if @kind == :template && visit_template_variable(node)

      call = Syntax.call(node)
      call ? visit_call(call) : visit_other(node)
    end

    def visit_template_variable(node)
      path = Syntax.instance_variable_path(node)
      @inputs << ['ivar', *path] if path
    end

    def visit_other(node)
      name = Syntax.constant(node)
      return visit_constant(node, name) if name

      case node.first
      when :def, :class, :module, :sclass, :defs then return visit_definition(node)
      when :assign, :opassign then check_assignment(node)
      when :xstring_literal then @suspects << 'a shell command'
      when :alias, :var_alias then @suspects << 'alias'
      when :block_argument then check_method(node.flatten[4]) if node[1].first == :symbol_literal
      else check_token(*node)
      end
      node.each { |child| visit(child) }
    end

    def check_token(kind = nil, text = nil, *)
      case kind
      when :@gvar then @suspects << text unless Purity::GLOBALS.include?(text)
      when :@cvar then @suspects << text
      when :@ivar then @suspects << text unless instance_state_allowed?
      when :@kw then @inputs << ['all'] if text == 'self' && @kind == :template
      end
    end

    def visit_constant(node, name, method = nil)
      return @definitions << name[/[^:]+\z/] if node.first.to_s.end_with?('field')
      return if Purity.constant?(name, method)

      known = Purity::METHODS.key?(name) || name.start_with?('(')
      known ? @suspects << [name, method].compact.join('.') : @unresolved << name
    end

    # An empty collection in a constant can only be there to be filled.
    def check_assignment(node)
      name = Syntax.constant(node[1]) || (%i[aref_field field].include?(node[1][0]) && Syntax.constant(node[1][1]))
      @suspects << "state in #{name}" if name && (node[1][0] != :var_field || Syntax.empty_collection?(node.last))
      @suspects << 'state in self' if Syntax.token?(node[1][1], :@kw, 'self') && !instance_state_allowed?
    end

    # A function's own object outlives the compile, and so does a module's or a class's.
    def instance_state_allowed?
      @kind == :library && @in_instance
    end

    def visit_definition(node)
      kind = node.first
      name = kind == :defs ? node[3] : node[1]
      @definitions << (%i[def defs].include?(kind) ? name[1] : Syntax.constant(name)[/[^:]+\z/]) unless kind == :sclass
      outer = [@in_instance, @in_class]
      @in_instance = kind == :def && @in_class
      @in_class = kind == :class
      visit(node.drop(kind == :defs ? 4 : 2))
      @in_instance, @in_class = outer
    end

    def visit_call(call)
      visit(call.arguments)
      return visit_bare_call(call) if call.receiver.nil? || Syntax.token?(call.receiver, :@kw, 'self')

      owner = Syntax.constant(call.receiver)
      return if owner && special_constant_call?(owner, call)

      check_method(call.name) unless Syntax.seeded?(call) || Syntax.legacy_function_call?(call)
      owner ? visit_constant(call.receiver, owner, call.name) : visit_receiver(call)
    end

    def special_constant_call?(owner, call)
      return @inputs << ['settings'] if owner == 'Puppet' && %w[[] settings].include?(call.name)

      return true if owner == 'Puppet' && call.name == 'version'

      owner == 'Random' && call.name == 'new' && call.arguments.size == 1
    end

    # scope.to_hash[name] takes one variable, and compiler.node.name takes none.
    def visit_receiver(call)
      inner = Syntax.call(call.receiver)
      narrow = (inner&.name == 'to_hash' && Syntax::KEYED_ACCESS.include?(call.name)) ||
               (inner&.name == 'node' && %w[name environment].include?(call.name))
      @copies << :keyed if narrow && inner.name == 'to_hash'
      visit(narrow ? [inner.receiver, inner.arguments] : call.receiver)
    end

    def check_method(name)
      @suspects << name if Purity::IMPURE_METHODS.include?(name)
      @inputs << ['all'] if Purity::SEE_EVERYTHING.include?(name)
      @inputs << ['settings'] if name == 'class_scope'
      @copies << :whole if %w[to_hash to_h].include?(name)
    end

    def visit_bare_call(call)
      name = call.name
      if %w[require require_relative].include?(name) then visit_require(name, Syntax.literal(call.arguments[0]))
      elsif Purity::SEE_EVERYTHING.include?(name) then @inputs << ['all']
      elsif !(Purity::BARE_METHODS.include?(name) || Syntax.legacy_function_call?(call))
        @unresolved << name
      end
    end

    def visit_require(how, library)
      library ? @requires << [how, library] : @suspects << "#{how} of a computed name"
    end
  end
end
