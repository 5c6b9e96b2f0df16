# frozen_string_literal: true

require 'digest'

module Flyloft
  # Narrows the use of a YAML data file to the keys that were asked of it. Other backends' files count whole.
  module DataHooks
    YAML_BACKEND = 'yaml_data'

    # One file of a hierarchy, and what Puppet parsed it into.
    Asked = Struct.new(:questions, :data)

    def self.finish(trace)
      return unless (reads = trace.recording.code_reads)

      trace.code_trace.yaml.each do |location, asked|
        path = location.to_s
        next FileHooks.saw(path) unless asked.data

        digests = reads.asked(path, asked.questions.keys) && digests(asked.data)
        reads.values(path, digests) if digests
      end
    end

    # Nil if a key is no text, which fails the whole file in a module. Marshal keeps order and type.
    def self.digests(data)
      return unless data.each_key.all? { |key| text?(key) }

      data.transform_values { |value| Digest::SHA256.base64digest(Marshal.dump(value))[0, 20] }
    end

    def self.text?(key)
      key.is_a?(String) && (key.ascii_only? || (key.encoding == Encoding::UTF_8 && key.valid_encoding?))
    end

    # Each key that is asked of a file, whether the file has it or not.
    module DataHash
      private

      def data_value(invocation, location, key)
        return super unless location && @function_name == YAML_BACKEND && (trace = CodeTrace.current)

        asked = (trace.yaml[location] ||= Asked.new({}))
        trace.by_key { data_hash(invocation, location) } unless asked.data
        asked.questions[key] = true
        super
      end

      # Java knows a file's keys by its content, so they are taken before Puppet 8 drops those foreign to a module.
      def call_data_hash_function(context, invocation, location)
        data = super
        asked = CodeTrace.current&.yaml&.[](location)
        asked.data = data if asked && @function_name == YAML_BACKEND
        data
      end
    end

    # A backend may read the path that it is given in any way.
    module Backend
      def options(location = nil)
        FileHooks.saw(location) if location&.location.is_a?(Pathname) && !CodeTrace.current&.by_key?
        super
      end
    end

    # The default hierarchy leaves out its file if that is missing.
    module Config
      def create(invocation, path, owner)
        FileHooks.saw(path.parent.join('data/common.yaml')) if Trace.current && path.is_a?(Pathname) && !path.exist?
        super
      end
    end

    lookup = Puppet::Pops::Lookup
    Flyloft.hook(lookup::DataHashFunctionProvider, DataHash)
    Flyloft.hook(lookup::FunctionProvider, Backend)
    Flyloft.hook(lookup::HieraConfig.singleton_class, Config)
  end
end
