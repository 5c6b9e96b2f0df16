# frozen_string_literal: true

require 'ripper'

module Flyloft
  # Reads the shapes that the screen cares about out of Ripper's S-expressions.
  module Syntax
    Call = Struct.new(:receiver, :name, :arguments, :token)
    KEYED_ACCESS = %w[[] has_key? key? include? fetch].freeze
    STEPS = [*KEYED_ACCESS, 'dig'].freeze

    module_function

    # Every way to write a method call, as one shape; nil for anything else.
    def call(node)
      case node&.first
      when :vcall, :fcall then Call.new(nil, node[1][1], [], node[1])
      when :command then Call.new(nil, node[1][1], arguments(node[2]), node[1])
      when :call, :command_call then Call.new(node[1], method_name(node[3]), arguments(node[4]), node[3])
      when :aref then Call.new(node[1], '[]', arguments(node[2]), node)
      when :method_add_arg then call(node[1])&.tap { |inner| inner.arguments = arguments(node[2]) }
      end
    end

    # In receiver.(), there is no token.
    def method_name(token)
      token.is_a?(Array) ? token[1] : 'call'
    end

    # A splat or a block argument stays as one node that is no literal.
    def arguments(node)
      return [] unless node

      case node.first
      when :arg_paren then arguments(node[1])
      when :args_add_block then arguments(node[1]) + (node[2] ? [[:block_argument, node[2]]] : [])
      when Symbol then [node]
      else node
      end
    end

    def constant(node)
      case node&.first
      when :@const then node[1]
      when :var_ref, :var_field, :const_ref, :top_const_ref, :top_const_field then constant(node[1])
      when :const_path_ref, :const_path_field then "#{constant(node[1]) || '(expression)'}::#{node[2][1]}"
      end
    end

    def token?(node, kind, text = nil)
      return false unless node.is_a?(Array) && %i[var_ref var_field].include?(node.first)

      node[1]&.first == kind && (text.nil? || node[1][1] == text)
    end

    # The text of a string literal, if it has neither an escape nor an interpolation.
    def literal(node)
      literal_start(node) if node&.first == :string_literal && node[1].size == 2
    end

    def literal_start(node)
      part = node[1][1] if node&.first == :string_literal
      part[1] if part&.first == :@tstring_content && !part[1].include?('\\')
    end

    # A local variable, or a bare name that may be one.
    def local?(node)
      token?(node, :@ident) || node&.first == :vcall
    end

    # That of the node's first token.
    def line(node)
      return unless node.is_a?(Array)
      return node[2][0] if node.first.is_a?(Symbol) && node[1].is_a?(String) && node[2].is_a?(Array)

      node.each { |child| line(child)&.then { |found| return found } }
      nil
    end

    # The statements directly in the node, for the commoner kinds of body.
    def statements(node)
      list = case node.first
             when :program, :bodystmt, :else then node[1]
             when :brace_block, :if, :unless, :elsif, :when then node[2]
             end
      list&.first.is_a?(Array) ? list : []
    end

    # Assignments to local variables, in these statements or in the modules and classes among them.
    def outer_assignments(list)
      list.flat_map do |node|
        case node.first
        when :assign, :opassign then token?(node[1], :@ident) ? [node] : []
        when :massign then [node]
        when :module, :class then outer_assignments(node.last[1].grep(Array))
        else []
        end
      end
    end

    def keys_of(step)
      single = KEYED_ACCESS.include?(step.name) && step.arguments.size == 1
      step.arguments.map { |key| literal(key) } if single || step.name == 'dig'
    end

    def empty_collection?(node)
      made = call(node.first == :method_add_block ? node[1] : node)
      [[:hash, nil], [:array, nil]].include?(node) ||
        (made&.name == 'new' && %w[Array Hash Set].include?(constant(made.receiver)))
    end

    # Whether it is made of more than literals and constants.
    def computed?(node)
      return false unless node.is_a?(Array)
      return computed?(node[1]) if call(node)&.name == 'freeze'

      call(node) || local?(node) || token?(node, :@ivar) || node.any? { |child| computed?(child) }
    end

    # is_a?(Time) names a class, and does not use it.
    def type_test?(call)
      %w[is_a? kind_of? instance_of?].include?(call.name) && call.arguments.all? { |argument| constant(argument) }
    end

    # And so does `when Time`.
    def without_type_tests(patterns)
      arguments(patterns).reject { |pattern| constant(pattern) }
    end

    # shuffle(random: generator)
    def seeded?(call)
      %w[sample shuffle shuffle!].include?(call.name) && call.arguments.last&.first == :bare_assoc_hash
    end

    # function_name(...) or send("function_#{name}", ...) arrives at a function that is screened in its turn.
    def legacy_function_call?(call)
      return call.name.start_with?('function_') unless call.name == 'send'

      conversion = self.call(call.arguments[0])
      name = %w[to_s to_sym].include?(conversion&.name) ? conversion.receiver : call.arguments[0]
      literal_start(name)&.start_with?('function_')
    end
  end
end
