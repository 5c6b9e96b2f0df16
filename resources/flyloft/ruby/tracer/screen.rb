# frozen_string_literal: true

module Flyloft
  # Reads one file of module Ruby, and finds what it names beyond Purity's lists.
  class Screen
    # These map what was found to its first line. suspects: what makes it uncacheable. inputs: what it reads
    # without asking the scope. watched: the calls that FileReads has to watch.
    # requires: [method, argument] for each library that has to be screened with it.
    attr_reader :suspects, :inputs, :watched, :requires
    # asked and escape are those of VariableUses.
    attr_reader :definitions, :asked, :escape

    # kind is :function, :library or :template.
    def initialize(code, kind)
      @kind = kind
      @suspects, @inputs, @watched, @requires, @unresolved, @asked = Array.new(6) { {} }
      @definitions, @copies = Array.new(2) { Set.new }
      screen_file(Ripper.sexp(code))
    rescue StandardError, SystemStackError
      # Whether the code is broken or merely new to the screen, the compile must go as it would have.
      @suspects['Ruby that the screen cannot read'] = nil
      @inputs[['all']] = nil if kind == :template
    end

    # Whether it calls scope.to_hash, and each time asks for only one key.
    def keyed?
      @copies == Set[:keyed]
    end

    # The constants and methods that it names, and that neither Purity nor these definitions explain.
    def unexplained(definitions)
      @unresolved.reject { |name, _| definitions.include?(name[/[^:]+\z/]) && !Purity.foreign?(name) }
    end

    private

    def screen_file(tree)
      @context = Context.new(@kind)
      visit(tree[1])
      uses = VariableUses.new(tree)
      @asked = uses.asked
      @escape = uses.escape
      return @inputs.merge!(uses.copied) if @kind == :template

      # Blocks close over these, so they last from one call to the next.
      Syntax.outer_assignments(tree[1]).each { |node| note(@suspects, 'a variable outside any method', node) }
    end

    def note(list, finding, node)
      list[finding] ||= Syntax.line(node) || 0
    end

    def visit(node)
      return unless node.is_a?(Array)

      call = Syntax.call(node)
      call ? visit_call(call) : visit_other(node)
    end

    def visit_other(node)
      name = Syntax.constant(node)
      return visit_constant(node, name) if name

      case node.first
      when :def, :class, :module, :sclass, :defs then return visit_definition(node)
      when :when then return visit([Syntax.without_type_tests(node[1]), *node.drop(2)])
      when :method_add_block then return visit_block(node)
      when :assign, :opassign then @context.state_in(node)&.then { |where| note(@suspects, "state in #{where}", node) }
      else check_syntax(node)
      end
      node.each { |child| visit(child) }
    end

    def check_syntax(node)
      case node.first
      when :xstring_literal then note(@suspects, 'a shell command', node)
      when :alias, :var_alias then note(@suspects, 'alias', node)
      when :block_argument then check_method(node.flatten[4], node) if node[1].first == :symbol_literal
      else check_token(node, *node)
      end
    end

    def check_token(node, kind = nil, text = nil, *)
      case kind
      when :@gvar then note(@suspects, text, node) unless Purity::GLOBALS.include?(text)
      when :@cvar then note(@suspects, text, node)
      when :@ivar then note(@suspects, text, node) unless @kind == :template || @context.instance_state_allowed?
      when :@kw then note(@inputs, ['all'], node) if text == 'self' && @kind == :template
      end
    end

    def visit_constant(node, name, method = nil)
      return @definitions << name[/[^:]+\z/] if node.first.to_s.end_with?('field')
      return if Purity.constant?(name, method)

      known = Purity::METHODS.key?(name) || name.start_with?('(')
      known ? note(@suspects, [name, method].compact.join('.'), node) : note(@unresolved, name, node)
    end

    def visit_definition(node)
      kind = node.first
      name = kind == :defs ? node[3] : node[1]
      @definitions << (%i[def defs].include?(kind) ? name[1] : Syntax.constant(name)[/[^:]+\z/]) unless kind == :sclass
      @context.within(kind, name[1]) { visit(node.drop(kind == :defs ? 4 : 2)) }
    end

    def visit_block(node)
      visit(node[1])
      @context.within(:block, Syntax.call(node[1])&.name) { visit(node[2]) }
    end

    def visit_call(call)
      visit(call.arguments) unless Syntax.type_test?(call)
      return visit_bare_call(call) if call.receiver.nil? || Syntax.token?(call.receiver, :@kw, 'self')

      owner = Syntax.constant(call.receiver)
      return if owner && special_constant_call?(owner, call)

      check_call(call)
      owner ? visit_constant(call.receiver, owner, call.name) : visit_receiver(call)
    end

    def special_constant_call?(owner, call)
      if FileReads.watches?(owner, call.name)
        note(@context.per_call? ? @watched : @suspects, "#{owner}.#{call.name}", call.token)
      elsif owner == 'Puppet'
        %w[[] settings].include?(call.name) ? note(@inputs, ['settings'], call.receiver) : call.name == 'version'
      else
        owner == 'Random' && call.name == 'new' && call.arguments.size == 1
      end
    end

    # scope.to_hash[name] takes one variable, and compiler.node.name takes none.
    def visit_receiver(call)
      inner = Syntax.call(call.receiver)
      narrow = (inner&.name == 'to_hash' && Syntax::KEYED_ACCESS.include?(call.name)) ||
               (inner&.name == 'node' && %w[name environment].include?(call.name))
      @copies << :keyed if narrow && inner.name == 'to_hash'
      visit(narrow ? [inner.receiver, inner.arguments] : call.receiver)
    end

    def check_call(call)
      check_method(call.name, call.token) unless Syntax.seeded?(call) || Syntax.legacy_function_call?(call)
    end

    def check_method(name, node)
      note(@suspects, name, node) if Purity::IMPURE_METHODS.include?(name)
      note(@inputs, ['all'], node) if Purity::SEE_EVERYTHING.include?(name)
      note(@inputs, ['settings'], node) if name == 'class_scope'
      @copies << :whole if %w[to_hash to_h].include?(name)
    end

    def visit_bare_call(call)
      name = call.name
      return visit_require(call) if %w[require require_relative].include?(name)
      return if Purity::BARE_METHODS.include?(name) || Syntax.legacy_function_call?(call)
      return note(@inputs, ['all'], call.token) if Purity::SEE_EVERYTHING.include?(name)

      # A declaration may let this pass, and the code that it runs can name any of a template's variables.
      note(@inputs, ['all'], call.token) if @kind == :template && name.match?(/eval\z|send/)
      note(@unresolved, name, call.token)
    end

    def visit_require(call)
      library = Syntax.literal(call.arguments[0])
      return note(@requires, [call.name, library], call.token) if library

      note(@suspects, "#{call.name} of a computed name", call.token)
    end
  end
end
