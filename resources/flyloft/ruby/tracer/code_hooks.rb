# frozen_string_literal: true

module Flyloft
  # Feeds each environment's CodeGraph, from every place where Puppet looks up a name or keeps the result.
  module CodeHooks
    def self.finish(trace, environment)
      reads = trace.recording.code_reads
      CodeReport.new(environment, reads).write(trace.code_trace) if reads
    end

    def self.everything
      Trace.current&.recording&.code_reads&.everything
    end

    # Puppet's static loader has no environment, and holds only what is built in.
    def self.through(loader, kind, name, &work)
      environment = loader&.environment
      environment && name ? environment.flyloft_code.load(kind, name, &work) : yield
    end

    # A method made from a block is slow to call, and this one is hot.
    module Graphed
      def flyloft_code
        @flyloft_code ||= CodeGraph.new
      end
    end
    Puppet::Node::Environment.include(Graphed)

    # Modules by name. Puppet lists them all only to find one, but a module's Ruby may do anything.
    module Environment
      def module(name)
        CodeTrace.current&.modules&.add(name)
        super
      end

      %i[modules modules_by_path module_requirements].each do |name|
        define_method(name) do
          asker = Trace.current && caller_locations(1, 1)[0].path
          CodeHooks.everything if asker && !asker.start_with?(ModuleCode::PUPPET_LIB, 'flyloft/')
          super()
        end
      end
    end

    # A module's files, found or not.
    module ModuleFiles
      { file: 'files', template: 'templates' }.each do |name, directory|
        define_method(name) do |file|
          FileHooks.saw(File.join(path, directory, file.to_s))
          super(file)
        end
      end

      def has_hiera_conf? # rubocop:disable Naming/PredicateName
        FileHooks.saw(hiera_conf_file)
        super
      end

      # No compile calls these, unless through a module's Ruby.
      %i[all_manifests tasks plans].each do |name|
        define_method(name) do
          CodeHooks.everything
          super()
        end
      end
    end

    # epp() adds its extension only if there is no file without it.
    module Epp
      def epp(scope, file, *)
        FileHooks.saw(file) if file.is_a?(String) && file.start_with?('/')
        super
      end
    end

    # Classes and defined types. The types of their parameters are resolved as a file is imported.
    module TypeCollection
      KINDS = { Puppet::Pops::Model::FunctionDefinition => :function, Puppet::Pops::Model::TypeAlias => :type }.freeze

      def import_ast(ast, module_name)
        graph = environment.flyloft_code
        return graph.load(:main, '') { super } if module_name == ''
        return super unless ast.code.respond_to?(:program_model)

        program = ast.code.program_model
        file = graph.node(:file, program.locator.file)
        program.definitions.each { |one| KINDS[one.class]&.then { |kind| graph.node(kind, one.name).need(file) } }
        graph.load(:file, file.name) { super }
      end

      private

      def find_or_load(name, kind)
        environment.flyloft_code.load(kind, name) { super }
      end
    end

    # A class keeps its parent. A node definition is found without a search, wherever it stands.
    module ResourceType
      def parent_type(*)
        resource_type_collection.environment.flyloft_code.use(:hostclass, parent) if parent && hostclass?
        super
      end

      def evaluate_code(resource)
        resource.scope.environment.flyloft_code.use(:file, file) if file && name != ''
        super
      end
    end

    # Functions and types by name.
    module Loader
      def load(kind, name)
        # As CodeHooks.through, without its Proc: each call of a function and each use of a type comes here.
        return super unless (graph = name && environment&.flyloft_code)

        graph.load(kind == :function ? :function : :type, name) { super }
      end
    end

    # The loading of a function's or type's own file.
    module ModuleLoader
      def instantiate(smart_path, typed_name, origin)
        CodeHooks.through(self, typed_name.type == :function ? :function : :type, typed_name.name) do
          CodeGraph.loading.file = origin if origin.is_a?(String) && !origin.start_with?(ModuleCode::PUPPET_LIB)
          super
        end
      end
    end

    # An alias keeps what it stands for.
    module TypeAlias
      def resolve(loader)
        @resolved_type ? super : CodeHooks.through(loader, :type, name) { super }
      end
    end

    # So do objects, type sets and their references to other sets.
    module NamedType
      def resolve(loader)
        CodeHooks.through(loader, :type, name) { super }
      end
    end

    # A function in the Puppet language keeps its signature from its first call.
    module Signature
      private

      %i[create_callable_type create_params_struct create_return_type].each do |name|
        define_method(name) do
          Puppet.lookup(:current_environment).flyloft_code.load(:function, closure_name) { super() }
        end
      end
    end

    # Hiera goes past Loader#load for a backend.
    module Backend
      private

      def load_function(invocation)
        invocation.scope.environment.flyloft_code.load(:function, function_name) { super }
      end
    end

    # The graph is for one thread, and the cache is idle with more.
    unless defined?(Puppet::Server::Settings) && Puppet.settings.is_a?(Puppet::Server::Settings)
      pops = Puppet::Pops
      Flyloft.hook(Puppet::Node::Environment, Environment)
      Flyloft.hook(Puppet::Module, ModuleFiles)
      Flyloft.hook(pops::Evaluator::EppEvaluator.singleton_class, Epp)
      Flyloft.hook(Puppet::Resource::TypeCollection, TypeCollection)
      Flyloft.hook(Puppet::Resource::Type, ResourceType)
      Flyloft.hook(pops::Loader::Loader, Loader)
      Flyloft.hook(pops::Loader::ModuleLoaders::AbstractPathBasedModuleLoader, ModuleLoader)
      Flyloft.hook(pops::Types::PTypeAliasType, TypeAlias)
      [pops::Types::PObjectType, pops::Types::PTypeSetType, pops::Types::TypeSetReference].each do |type|
        Flyloft.hook(type, NamedType)
      end
      Flyloft.hook(pops::Evaluator::Closure::Named, Signature)
      Flyloft.hook(pops::Lookup::FunctionProvider, Backend)
    end
  end
end
