# frozen_string_literal: true

module Flyloft
  # Names the files that a compile reads or looks for. Java tells the environment's code from the rest.
  module FileHooks
    def self.saw(path)
      Trace.current&.recording&.path(path.to_s)
    end

    def self.new?(object)
      Trace.current&.first_sight?(object)
    end

    # file(), template(), epp() and their kin.
    module Files
      %i[find_file find_template].each do |name|
        define_method(name) do |reference, environment|
          super(reference, environment).tap do |path|
            if path then FileHooks.saw(path)
            elsif reference.include?('..') then Trace.current&.uncacheable('file', "#{reference} may leave its module")
            end
          end
        end
      end
    end

    # Each path of a hierarchy, found or not.
    module Location
      def initialize(original, location, exists)
        Trace.current&.recording&.tested_path(location.to_s, exists) if location.is_a?(Pathname)
        super
      end
    end

    # The globs of a hierarchy.
    module Glob
      def glob(pattern, *)
        Trace.current&.recording&.glob(pattern.to_s)
        super
      end
      ruby2_keywords :glob if respond_to?(:ruby2_keywords, true)
    end

    # The global hiera.yaml, and the data file that Puppet looks for without one.
    module LookupAdapter
      def global_hiera_config_path
        path = super
        [path, path.dirname.join('data/common.yaml')].each { |file| FileHooks.saw(file) } if FileHooks.new?(path)
        path
      end
    end

    # Each hiera.yaml, and the files of data backends.
    module FileData
      def cached_file_data(path)
        FileHooks.saw(path) unless CodeTrace.current&.by_key?
        super
      end
    end

    # These run in the Hiera 3 gem, out of sight.
    module Hiera3
      def data_dig(*)
        Trace.current&.uncacheable('hiera3', 'looks up data in a Hiera 3 backend')
        super
      end
    end

    lookup = Puppet::Pops::Lookup
    Flyloft.hook(Puppet::Parser::Files.singleton_class, Files)
    Flyloft.hook(lookup::ResolvedLocation, Location)
    Flyloft.hook(Pathname.singleton_class, Glob)
    Flyloft.hook(lookup::LookupAdapter, LookupAdapter)
    Flyloft.hook(lookup::EnvironmentContext, FileData)
    Flyloft.hook(lookup::V3BackendFunctionProvider, Hiera3)
  end
end
