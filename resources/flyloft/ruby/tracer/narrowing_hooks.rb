# frozen_string_literal: true

module Flyloft
  # An expression's value goes only to its parent, so the parent may narrow the read behind it. A parent
  # that can do so always takes the read out of Trace#origins, so that it never finds an earlier one.
  # rubocop:disable Naming/MethodName
  module NarrowingHooks
    Model = Puppet::Pops::Model

    # Puppet's own functions, which no module can replace, and has_key, which is checked when it runs.
    CONSUMERS = {
      'dig' => :path, 'get' => :dotted_path, 'has_key' => :offer,
      'keys' => :keys, 'length' => :keys, 'size' => :keys, 'empty' => :keys
    }.freeze

    # The Read that gave the expression this hash, if any did.
    def self.behind(expression, hash)
      read = Trace.current&.origins&.delete(expression)
      read if read&.value.equal?(hash)
    end

    # Variables, and all that may consume one but the [] operator.
    module Evaluator
      def eval_VariableExpression(expression, scope)
        return super unless (trace = Trace.current)

        from = trace.reads.size
        value = super
        read = trace.reads[from]
        read.place = expression if read
        trace.origins[expression] = read if value.is_a?(Hash)
        value
      end

      # if $facts['mountpoints']['/srv'] { }
      def is_true?(value, expression) # rubocop:disable Naming/PredicateName
        NarrowingHooks.behind(expression, value)&.narrow('has') if value.is_a?(Hash)
        super
      end

      # $facts['memory']['swap'] != undef
      def eval_ComparisonExpression(expression, scope)
        result = super
        return result unless expression.right_expr.is_a?(Model::LiteralUndef)

        Trace.current&.origins&.delete(expression.left_expr)&.narrow('has')
        result
      end

      # 'docker' in $facts
      def eval_InExpression(expression, scope)
        result = super
        trace = Trace.current
        return result unless (read = trace&.origins&.delete(expression.right_expr))

        trace.sought.is_a?(String) ? read.narrow('in', trace.sought) : read.narrow('keys')
        result
      end

      # $memory = $facts['memory']
      def eval_AssignmentExpression(expression, scope)
        value = super
        read = value.is_a?(Hash) && NarrowingHooks.behind(expression.right_expr, value)
        Trace.current.held!.assign(expression, read, scope) if read && NarrowingHooks.named?(expression.left_expr)
        value
      end

      def eval_BlockExpression(expression, scope)
        value = super
        Trace.current&.held&.discard_all_but_last(expression.statements)
        value
      end

      private

      def call_function_with_block(name, arguments, call, scope)
        return super unless arguments[0].is_a?(Hash) && (use = CONSUMERS[name]) && (trace = Trace.current)

        begin
          NarrowingHooks.consume(trace, use, arguments, call)
          super
        ensure
          trace.offered = nil
        end
      end
    end

    def self.named?(target)
      target.is_a?(Model::VariableExpression) && target.expr.is_a?(Model::QualifiedName)
    end

    # $facts.dig('os', 'family'), $facts.get('os.family'), $facts['mountpoints'].keys
    def self.consume(trace, use, arguments, call)
      subject = call.is_a?(Model::CallMethodExpression) ? call.functor_expr.left_expr : call.arguments[0]
      return unless (read = behind(subject, arguments[0]))

      case use
      when :path then read.descend(arguments.drop(1))
      when :dotted_path then read.descend(Array(Vouched.dotted_path("x.#{arguments[1]}")).drop(1))
      when :keys then read.narrow('keys')
      else trace.offered = read
      end
    end

    # $facts['os']['family']
    module Access
      def access_Hash(hash, scope, keys)
        return super unless (trace = Trace.current)

        read = trace.origins.delete(@semantic.left_expr)
        result = super
        if read&.value.equal?(hash) && keys.size == 1 && keys[0].is_a?(String)
          read.path << keys[0]
          read.value = result
        else
          read = nil
        end
        trace.origins[@semantic] = read if result.is_a?(Hash)
        result
      end
    end

    # The last step of `in`, after both sides are evaluated.
    module Compare
      def include_Hash(hash, sought, scope)
        Trace.current&.sought = sought
        super
      end
    end

    # Nothing takes the value of the body of a class, a define or a node.
    module Body
      def evaluate_code(resource)
        result = super
        held = Trace.current&.held
        held.discard(code.value) if held && code.is_a?(Puppet::Parser::AST::PopsBridge::Expression)
        result
      end
    end

    Flyloft.hook(Puppet::Pops::Evaluator::EvaluatorImpl, Evaluator)
    Flyloft.hook(Puppet::Pops::Evaluator::AccessOperator, Access)
    Flyloft.hook(Puppet::Pops::Evaluator::CompareOperator, Compare)
    Flyloft.hook(Puppet::Resource::Type, Body)
  end
  # rubocop:enable Naming/MethodName
end
