# frozen_string_literal: true

module Flyloft
  # Finds, in one file of Ruby, the paths by which it uses Puppet's variables: @facts['os']['family'] in a
  # template, scope['facts']['os']['family'] anywhere, and the same through a local variable.
  class VariableUses
    # root is :copy (a template's instance variable), :scope or :local. kind is one of Read's.
    Chain = Struct.new(:root, :name, :keys, :kind, :line)

    ASKING = %w[[] lookupvar get_local_variable lookup_qualified_variable].freeze
    # These neither return a variable nor give the scope away.
    HARMLESS = /\A(function_\w+|call_function|exist\?|include\?|compiler|catalog|environment|resource|source|
                   findresource|to_hash|debug|info|notice|warning|err)\z/x.freeze
    SCOPE = /scope(__)?\z|\Aparent\z/.freeze

    # The first line from which it could ask for any variable, or nil.
    attr_reader :escape

    def initialize(tree)
      @chains = []
      @aliases = []
      @dispatched = Set['call']
      @definitions = []
      @discarded = {}.compare_by_identity
      visit(tree)
      check_scope_parameters
      follow_aliases
    end

    # Inputs for Java, with their lines. Only @facts is sure to be the top scope's, as a prefix must be.
    def copied
      @chains.select { |chain| chain.root == :copy }.reverse.to_h do |chain|
        [copied_key(chain), chain.line]
      end
    end

    # The chains that start at the scope, by variable. None, if they may not be all.
    def asked
      @escape ? {} : @chains.select { |chain| chain.root == :scope }.group_by { |chain| Read.leaf(chain.name) }
    end

    private

    def copied_key(chain)
      return ['ivar', chain.name, *chain.keys] if chain.kind == 'var'

      chain.name == 'facts' ? [chain.kind, chain.name, *chain.keys] : ['ivar', chain.name, *chain.keys[0...-1]]
    end

    def visit(node)
      return unless node.is_a?(Array)

      escapes(node) if scope?(node) || node.first == :zsuper || (node.first == :assoc_new && !node[2])
      found = chain(node)
      return @chains << found if found

      call = Syntax.call(node)
      call ? visit_call(call, node) : visit_other(node)
    end

    def visit_other(node)
      Syntax.statements(node)[0...-1].each { |statement| @discarded[statement] = true }
      @definitions << node if node.first == :def
      # { facts: } takes the local variable whole.
      @chains << start(:local, node[1][1].to_s.chomp(':'), node) if node.first == :assoc_new && !node[2]
      return visit_assignment(node) if node.first == :assign && Syntax.token?(node[1], :@ident)

      node.each { |child| visit(child) }
    end

    def visit_assignment(node)
      # After scope = closure_scope, the scope still goes by a name that is watched.
      return if @discarded[node] && named_scope?(node[1]) && named_scope?(node[2])

      held = @discarded[node] && !named_scope?(node[1]) && chain(node[2])
      held && held.root != :local ? @aliases << [node[1][1][1], held] : visit(node[2])
    end

    def visit_call(call, node)
      note_dispatch(call)
      escapes(node) if ASKING.drop(1).include?(call.name)
      visit(call.arguments)
      return if named_scope?(call.receiver) && HARMLESS.match?(call.name)

      last = last_step(call)
      last ? @chains << last : visit(call.receiver)
    end

    # A step that is literal only at its start: fetch('a', default), dig('a', key), ["ipaddress_#{name}"].
    def last_step(call)
      return unless Syntax::STEPS.include?(call.name) && (found = chain(call.receiver))

      arguments = call.name == 'dig' ? call.arguments : call.arguments.take(1)
      keys = arguments.map { |key| Syntax.literal(key) }.take_while(&:itself)
      prefix = Syntax.literal_start(arguments[keys.size])
      found.keys.concat(keys + Array(prefix))
      found.tap { found.kind = 'prefix' if prefix }
    end

    def chain(node)
      return if node.nil? || scope?(node)
      return start(:copy, node[1][1].delete_prefix('@'), node) if Syntax.token?(node, :@ivar)
      return start(:local, node[1][1], node) if Syntax.local?(node)

      step = Syntax.call(node)
      step && (from_scope(step, node) || step_from(step))
    end

    def from_scope(step, node)
      return unless ASKING.include?(step.name) && step.arguments.size == 1
      return unless step.receiver.nil? || named_scope?(step.receiver)

      Syntax.literal(step.arguments[0])&.then { |name| start(:scope, name, node) }
    end

    def step_from(step)
      keys = Syntax.keys_of(step)
      chain(step.receiver)&.tap { |found| found.keys.concat(keys) } if keys&.all?
    end

    def start(root, name, node)
      Chain.new(root, name, [], 'var', Syntax.line(node))
    end

    def named_scope?(node)
      Syntax.token?(node, :@kw, 'self') || ((Syntax.local?(node) || Syntax.token?(node, :@ivar)) && SCOPE =~ node[1][1])
    end

    def scope?(node)
      named_scope?(node) || SCOPE.match?(Syntax.call(node)&.name.to_s)
    end

    def escapes(node)
      @escape ||= Syntax.line(node) || 0 # rubocop:disable Naming/MemoizedInstanceVariableName
    end

    def note_dispatch(call)
      @dispatched << call.arguments.flatten.grep(String).first if %w[dispatch argument_mismatch].include?(call.name)
    end

    # A method that is handed the scope has to call it so, or its uses would go unseen.
    def check_scope_parameters
      handed = @chains.any? { |chain| chain.name == 'scope_param' } ? @dispatched : ['call']
      @definitions.each do |node|
        escapes(node) if handed.include?(node[1][1]) && !SCOPE.match?(node[2].flatten.grep(String).first.to_s)
      end
    end

    def follow_aliases
      locals = @chains.select { |chain| chain.root == :local }.group_by(&:name)
      @aliases.each do |name, held|
        uses = locals[name]&.map { |use| Chain.new(held.root, held.name, held.keys + use.keys, use.kind, use.line) }
        @chains.concat(uses || [held])
      end
    end
  end
end
