# frozen_string_literal: true

module Flyloft
  # Record at storage, narrow at use: each read of a top-scope variable counts in full, unless what
  # consumes it proves that it took one key. An unknown idiom costs hits, never correctness.
  module VariableHooks
    # Holds $x.
    class TopTable < Puppet::Parser::Scope::LocalScope
      def [](name)
        trace = Trace.current
        trace ? trace.read(name, super) : super
      end

      def bound?(name)
        Trace.current&.depend('bound', name.to_s)
        super
      end

      def add_entries_to(target = {}, *)
        case Trace.current&.copies
        when :all then Trace.current.depend('all')
        when :keyed then target.extend(KeyedCopy)
        end
        super
      end
    end

    # Holds $::x, and the variables of classes.
    class QualifiedTable < Hash
      def [](name)
        trace = Trace.current
        return super unless trace
        return trace.read(name, super) unless name.include?('::')

        if name == 'settings::all_local' then trace.depend('settings')
        elsif name.start_with?('settings::') then trace.depend('settings', name.delete_prefix('settings::'))
        end
        super
      end
    end

    # The result of scope.to_hash, in code that the screen saw ask it only for single keys.
    module KeyedCopy
      Syntax::KEYED_ACCESS.each do |name|
        define_method(name) do |key, *rest, &block|
          Trace.current&.depend('var', key.to_s)
          super(key, *rest, &block)
        end
      end
    end

    # Puts the recording tables in place while they are still empty.
    module Compiler
      private

      def set_node_parameters
        return super unless (trace = Trace.current)

        table = TopTable.new(nil)
        topscope.instance_variable_set(:@symtable, table)
        topscope.instance_variable_set(:@ephemeral, [Puppet::Parser::Scope::MatchScope.new(table, nil)])
        @qualified_variables = QualifiedTable.new
        super
        trace.muted = false
      end
    end

    # An expression's value goes only to its parent, so the parent may narrow the read behind it.
    module Evaluator
      def eval_VariableExpression(expression, scope) # rubocop:disable Naming/MethodName
        return super unless (trace = Trace.current)

        from = trace.reads.size
        value = super
        trace.origins[expression] = trace.reads[from] if value.is_a?(Hash)
        value
      end

      private

      def call_function_with_block(name, arguments, call, scope)
        VariableHooks.narrow_dig(Trace.current, name, arguments, call) if DIGGERS.include?(name) && Trace.current
        super
      end
    end

    DIGGERS = %w[dig get].freeze

    # $facts.dig('os', 'family') and $facts.get('os.family')
    def self.narrow_dig(trace, name, arguments, call)
      subject = call.is_a?(Puppet::Pops::Model::CallMethodExpression) ? call.functor_expr.left_expr : call.arguments[0]
      read = trace.origins.delete(subject)
      return unless read && arguments[0].equal?(read.value)

      keys = name == 'dig' ? arguments.drop(1) : Array(ModuleCode::DOTTED_PATH.call("x.#{arguments[1]}")).drop(1)
      read.path.concat(keys.take_while { |key| key.is_a?(String) })
    end

    # $facts['os']['family']
    module Access
      def access(left, scope, *keys)
        return super unless left.is_a?(Hash) && (trace = Trace.current)

        read = trace.origins.delete(semantic.left_expr)
        result = super
        narrows = read&.value.equal?(left) && keys.size == 1 && keys[0].is_a?(String)
        if narrows
          read.path << keys[0]
          read.value = result
        end
        trace.origins[semantic] = narrows ? read : nil
        result
      end
    end

    # Hiera compares the values that its paths were made from again for each lookup.
    module HieraConfig
      def scope_interpolations_stable?(invocation)
        return super unless (trace = Trace.current) && !trace.muted

        if trace.first_sight?(@scope_interpolations)
          @scope_interpolations.each do |_, root, keys|
            trace.depend('var', root.delete_prefix('::'), *keys.take_while { |key| key.is_a?(String) })
          end
        end
        begin
          trace.muted = true
          super
        ensure
          trace.muted = false
        end
      end
    end

    # %{facts.os.family}. Puppet keeps the lambda for it in a table that it builds once.
    def self.narrow_interpolations
      interpolation = Puppet::Pops::Lookup::Interpolation
      helper = Object.new.extend(interpolation)
      stock = helper.send(:interpolate_method, :scope)
      narrowed = lambda do |key, invocation, subject|
        path = Trace.current && catch(:malformed) { helper.split_key(key) { throw :malformed } }
        next stock.call(key, invocation, subject) unless path && path[0].is_a?(String)

        Trace.current.narrowing(path) { stock.call(key, invocation, subject) }
      end
      methods = interpolation.class_variable_get(:@@interpolate_methods)
      interpolation.class_variable_set(:@@interpolate_methods, methods.merge(scope: narrowed).freeze) # rubocop:disable Style/ClassVars
    end

    Flyloft.hook(Puppet::Parser::Compiler, Compiler)
    Flyloft.hook(Puppet::Pops::Evaluator::EvaluatorImpl, Evaluator)
    Flyloft.hook(Puppet::Pops::Evaluator::AccessOperator, Access)
    Flyloft.hook(Puppet::Pops::Lookup::HieraConfig, HieraConfig)
    narrow_interpolations
  end
end
