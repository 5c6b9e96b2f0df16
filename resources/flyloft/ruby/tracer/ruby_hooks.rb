# frozen_string_literal: true

require 'erb'
require 'puppet/parser/templatewrapper'

module Flyloft
  # Brings each function and template that a compile runs before the screen.
  module RubyHooks
    Puppet::Pops::Functions::Function.attr_accessor :flyloft_code

    # The verdict is kept with the function, which outlives the compile that loads it.
    module FunctionInstantiator
      def create(loader, typed_name, source, code)
        super.tap { |function| function.flyloft_code = ModuleCode.function(typed_name.name, source.to_s, code) }
      end
    end

    # Values of a type written in Ruby can turn up anywhere, so an impure one spoils its environment.
    module DataTypeInstantiator
      def create(loader, typed_name, source, code)
        return super if source.to_s.start_with?(ModuleCode::PUPPET_LIB)

        impurity = ModuleCode.function(typed_name.name, source.to_s, code).impurity
        Puppet.lookup(:current_environment).flyloft_impurity = "the data type #{impurity}" if impurity
        super
      end
    end

    # Calls of modern functions.
    module Dispatcher
      def dispatch(function, scope, arguments, &block)
        return super unless (trace = Trace.current)

        if (code = function.flyloft_code)
          trace.run(code, block ? nil : arguments) { super }
        else
          RubyHooks.check_core_call(trace, function.class.name, arguments)
          super
        end
      end
    end

    def self.check_core_call(trace, name, arguments)
      trace.uncacheable('clock', 'strftime() reads the clock') if name == 'strftime' && arguments[0].is_a?(String)
    end

    # Calls of legacy functions, which are methods of the scope.
    module LegacyFunctions
      def newfunction(name, options = {}, &body)
        super.tap do
          code = ModuleCode.function(name.to_s, body&.source_location&.first.to_s)
          home = environment_module(options[:environment] || Puppet.lookup(:current_environment))
          RubyHooks.watch(home, home.instance_method("real_function_#{name}"), code) if code
        end
      end
    end

    def self.watch(home, real, code)
      home.send(:define_method, real.name) do |arguments|
        trace = Trace.current
        trace ? trace.run(code, arguments) { real.bind(self).call(arguments) } : real.bind(self).call(arguments)
      end
    end

    # The wrapper copies every variable into a template. The template's source says which it uses.
    module TemplateWrapper
      def result(*)
        trace = Trace.current
        trace ? trace.copying(:muted) { super } : super
      end
    end

    # Runs a template.
    module Erb
      def result(*)
        trace = Trace.current
        trace ? trace.run(ModuleCode.template(self)) { super } : super
      end
    end

    # The two ways in which Puppet's own time type reads the clock.
    module Timestamp
      def now
        Trace.current&.uncacheable('clock', 'Timestamp() reads the clock')
        super
      end

      def utc_offset(timezone)
        Trace.current&.uncacheable('clock', "the time zone 'current' follows the clock") if timezone.casecmp?('current')
        super
      end
    end

    Flyloft.hook(Puppet::Pops::Loader::RubyFunctionInstantiator.singleton_class, FunctionInstantiator)
    Flyloft.hook(Puppet::Pops::Loader::RubyDataTypeInstantiator.singleton_class, DataTypeInstantiator)
    Flyloft.hook(Puppet::Pops::Functions::Dispatcher, Dispatcher)
    Flyloft.hook(Puppet::Parser::Functions.singleton_class, LegacyFunctions)
    Flyloft.hook(Puppet::Parser::TemplateWrapper, TemplateWrapper)
    Flyloft.hook(ERB, Erb)
    Flyloft.hook(Puppet::Pops::Time::Timestamp.singleton_class, Timestamp)
  end
end
