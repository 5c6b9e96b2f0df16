# frozen_string_literal: true

require 'puppet/indirector/node/exec'
require 'puppet/indirector/node/plain'

module Flyloft
  # Gives Puppet what Java makes of node groups, an ENC and external data.
  module Classification
    Puppet::Node.attr_accessor :flyloft_config_data

    class << self
      # Calls a method of flyloft.host.RubyClassifier, whose failures become Puppet's.
      def ask(method, *arguments)
        json = Flyloft.bridge.classifier.public_send(method, *arguments)
        json ? JSON.parse(json, max_nesting: false) : yield
      rescue Java::JavaLang::RuntimeException => e
        raise Puppet::Error, e.message
      end

      def classify(request, facts)
        facts ||= Puppet::Node::Facts.indirection.find(request.key, environment: request.environment)
        trusted = Puppet.lookup(:trusted_information) { {} }
        ask(:classify, request.key, Flyloft.to_json_text(facts&.values || {}), Flyloft.to_json_text(trusted.to_h))
      end

      # In the order in which the exec terminus does it.
      def node(request, given, facts)
        content = given['content']
        node = Puppet::Node.new(request.key)
        learning(request.key) do
          node.parameters = entries(content['variables'])
          node.classes = content['classes'].transform_values { |parameters| entries(parameters) }
          node.flyloft_config_data = hiera_data(content['configData'])
        end
        node.environment = given['environment'] || request.environment
        node.fact_merge(facts)
        node
      end

      private

      def learning(certname, &block)
        defined?(Flyloft::Secrets) ? Flyloft::Secrets.during_compile(certname, &block) : yield
      end

      def hiera_data(classes)
        classes.flat_map { |name, data| entries(data).map { |key, value| ["#{name}::#{key}", value] } }.to_h
      end

      def entries(hash)
        hash.transform_values { |value| rich(value) }
      end

      def rich(value)
        return value.map { |element| rich(element) } if value.is_a?(Array)
        return value unless value.is_a?(Hash)

        case value['__ptype']
        when 'Sensitive' then Puppet::Pops::Types::PSensitiveType::Sensitive.new(rich(value['__pvalue']))
        when 'Hash' then rich(value['__pvalue']).each_slice(2).to_h
        else entries(value)
        end
      end
    end

    # A node for which Java has nothing is found as ever.
    module Terminus
      def find(request)
        facts = request.options[:facts] if request.options[:facts].is_a?(Puppet::Node::Facts)
        given = Classification.ask(:known, request.key) { Classification.classify(request, facts) }
        given ? Classification.node(request, given, facts) : super
      end
    end

    # Beside what trusted_external_command says.
    module Trusted
      def external
        return super unless certname && authenticated == 'remote'

        @flyloft_data ||= self.class.send(:deep_freeze, Classification.ask(:external_data, certname))
        return super if @flyloft_data.empty?

        (Hash.try_convert(super) || {}).merge(@flyloft_data).freeze
      end
    end

    # /puppet/v4/catalog takes $trusted from its caller or the stored facts. A caller's own `external` stands.
    module V4Compiler
      private

      def extract_trusted_facts(request_data, facts)
        trusted = super
        return trusted if trusted.key?('external') && (request_data['trusted_facts'] || request_data['facts'])

        Classification.ask(:refresh_trusted, Flyloft.to_json_text(trusted))
      end
    end

    # config_data is the first level of Hiera's global layer, where Puppet Enterprise puts it.
    module Lookup
      INTERPOLATION = Object.new.extend(Puppet::Pops::Lookup::Interpolation)

      def lookup_global(key, invocation, merge)
        data = @compiler.node.flyloft_config_data if @compiler.respond_to?(:node)
        return super unless data&.key?(key.root_key)

        Puppet::Pops::MergeStrategy.strategy(merge).lookup(%i[groups hiera], invocation) do |source|
          next super(key, invocation, merge) if source == :hiera

          invocation.check(key.to_s) do
            invocation.report_found(key.root_key, INTERPOLATION.interpolate(data[key.root_key], invocation, true))
          end
        end
      end
    end

    Puppet::Node::Plain.prepend(Terminus)
    Puppet::Node::Exec.prepend(Terminus)
    Puppet::Context::TrustedInformation.prepend(Trusted)
    Puppet::Server::Compiler.prepend(V4Compiler)
    Puppet::Pops::Lookup::LookupAdapter.prepend(Lookup)
  end
end
